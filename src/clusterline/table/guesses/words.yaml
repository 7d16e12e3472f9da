# The words of answer scales, in English, German, French, Spanish, Portuguese, Italian and Dutch.
# All are in lower case, without accents or marks. Bars part the phrases that mean the same.

no_answer: >-
  dont know|do not know|i dont know|i do not know|dk|dk na|dont know not sure|dont know no opinion|dont know not applicable|no opinion
  |cant say|cannot say|cant choose|not applicable|does not apply|doesnt apply|n a|na|nan|null|not available|no answer
  |not answered|no response|not stated|not asked|refused|declined|prefer not to say|prefer not to answer|i prefer not to say
  |rather not say|i d rather not say|skipped|missing|unknown|not sure|unsure|weiss nicht|weiss ich nicht|keine angabe|k a|keine antwort
  |kann ich nicht beurteilen|unbekannt|verweigert|ne sait pas|ne sais pas|je ne sais pas|nsp|sans opinion|sans avis|sans objet|sans reponse
  |non concerne|ne se prononce pas|refus|no sabe|no se|no lo se|no contesta|no sabe no contesta|no sabe no responde|ns nc|ns nr|no aplica
  |prefiero no decirlo|prefiero no responder|nao sei|nao sabe|nao se aplica|nao respondeu|prefiro nao responder|non so|non sa
  |non risponde|non applicabile|preferisco non rispondere|weet niet|weet ik niet|geen mening|geen antwoord|n v t|nvt|niet van toepassing

# Each from its lowest rung to its highest.
ladders:
  how often:
    - never|not at all|none of the time|nie|niemals|jamais|nunca|mai|nooit
    - almost never|hardly ever|very rarely|fast nie|sehr selten|presque jamais|casi nunca|quase nunca|quasi mai|bijna nooit
    - rarely|seldom|infrequently|a little of the time|selten|rarement|raramente|rara vez|pocas veces|zelden
    - occasionally|once in a while|several days|gelegentlich|occasionnellement|ocasionalmente|af en toe
    - sometimes|some of the time|manchmal|parfois|quelquefois|a veces|algunas veces|as vezes|a volte|qualche volta|soms
    - about half the time|fairly often|regularly|regelmatig
    - often|frequently|more than half the days|oft|haufig|souvent|a menudo|frecuentemente|con frecuencia|frequentemente|spesso|vaak
    - very often|very frequently|usually|most of the time|sehr oft|sehr haufig|meistens|tres souvent|muy a menudo|molto spesso|meestal|heel vaak
    - almost always|nearly always|nearly every day|fast immer|presque toujours|casi siempre|quase sempre|quasi sempre|bijna altijd
    - always|all of the time|all the time|immer|toujours|siempre|sempre|altijd
  by the calendar:
    - never|nie|jamais|nunca|mai|nooit
    - less often|rarely|less than once a year|seltener
    - yearly|annually|once a year|jahrlich
    - a few times a year|several times a year|quarterly|less than once a month|less than monthly
    - monthly|once a month|about once a month|every month|monatlich|mensualmente|mensalmente|maandelijks
    - a few times a month|several times a month|2 3 times a month|fortnightly|less than once a week|mehrmals im monat
    - weekly|once a week|about once a week|every week|wochentlich|semanalmente|wekelijks
    - a few times a week|several times a week|2 3 times a week|more than once a week|mehrmals pro woche
    - most days|almost daily|almost every day|4 6 times a week
    - daily|every day|once a day|taglich|tous les jours|diariamente|a diario|ogni giorno|dagelijks
    - several times a day|more than once a day|mehrmals taglich
  how good:
    - terrible|awful|ungenugend|pessimo
    - very poor|very bad|sehr schlecht|mangelhaft|tres mauvais|muy malo|muy mala|muy mal|muito ruim|zeer slecht
    - poor|bad|schlecht|mauvais|malo|mala|mal|ruim|scarso|slecht
    - below average|ausreichend|matig
    - fair|regular|passable|sufficiente|redelijk
    - average|ok|okay|neutral|acceptable|satisfactory|befriedigend|mittel|mittelmassig|moyen|aceptable|discreto|voldoende
    - above average
    - good|gut|bon|bien|bueno|buena|bom|boa|buono|goed
    - very good|sehr gut|tres bon|tres bien|muy bueno|muy buena|muy bien|muito bom|molto buono|zeer goed
    - excellent|ausgezeichnet|excelente|otimo|ottimo|eccellente|uitstekend
    - outstanding|exceptional
  how much:
    - none|not at all|no|absent|normal|keine|gar nicht|uberhaupt nicht|aucun|aucune|pas du tout|nada|ninguno|per niente|geen|niet
    - very little|minimal|trace|kaum|tres peu|muy poco
    - a little|a little bit|little|slight|mild|light|wenig|ein wenig|leicht|un peu|peu|leger|legere|poco|un poco|pouco|leve|lieve|weinig|licht
    - some|somewhat|etwas|algo
    - moderate|moderately|a moderate amount|massig|mittel|modere|moderee|moyennement|moderado|moderada|moderato|matig
    - quite a bit|quite a lot|a fair amount|marked|ziemlich|assez|bastante|abbastanza
    - a lot|much|severe|heavy|viel|stark|schwer|beaucoup|mucho|muito|grave|severo|severa|molto|veel|ernstig
    - very much|a great deal|very severe|sehr|sehr viel|sehr stark|enormement|muchisimo|muy grave|moltissimo|heel veel
    - extreme|extremely|completely|profound|critical|extrem
  how high:
    - none|zero
    - very low|vlow|very small|xs|sehr niedrig|sehr gering|tres faible|muy bajo|muy baja
    - low|small|short|niedrig|gering|klein|faible|bas|petit|bajo|baja|baixo|baixa|basso|bassa|laag
    - below average|lower middle|low medium|medium low
    - medium|med|mid|middle|moderate|average|normal|intermediate|mittel|moyen|moyenne|medio|media|gemiddeld|midden
    - above average|upper middle|medium high
    - high|large|big|long|upper|hoch|gross|eleve|elevee|haut|grand|alto|alta|hoog
    - very high|vhigh|very large|extra large|sehr hoch|tres eleve|muy alto|muy alta
  how sure:
    - definitely not|definitely no
    - no|nein|non|nao|nee
    - probably not|probably no|eher nein|plutot non
    - maybe|perhaps|possibly|might or might not|partly|sometimes|vielleicht|teilweise|peut etre|tal vez|quizas|talvez|forse|misschien
    - probably|probably yes|eher ja|plutot oui
    - yes|ja|oui|si|sim
    - definitely|definitely yes
  stage: [0, i, ii, iii, iv, v]
  schooling:
    - none|no formal education|no schooling
    - primary|primary school|elementary
    - less than high school|some high school
    - secondary|secondary school|high school|high school graduate|high school diploma
    - some college
    - associate|associate degree|associate s degree
    - bachelor|bachelors|bachelor s|bachelor s degree|college|college graduate|university|tertiary|undergraduate
    - master|masters|master s|master s degree|graduate|graduate degree|postgraduate
    - doctorate|phd|doctoral degree

# Other scales are built from one word and its opposite, with a word of degree: `very unlikely`, `plutot d'accord`.
middle: >-
  neither|not sure|unsure|no opinion|neutral|undecided|indifferent|same|unchanged|no change|mixed|weder|teils|unentschieden|neutre|ni|indiferente|neutro|indeciso
  |nem|ne|neutrale|neutraal|noch|gleich|igual
not_at_all: >-
  not at all|uberhaupt nicht|gar nicht|pas du tout|nada|en absoluto|per niente|per nulla|helemaal niet
not_very: >-
  not very|not too|not so|not really|not that|weniger|wenig|kaum|pas tres|pas vraiment|peu|poco|pouco|niet zo
negation: not|dont|do not|does not|nicht|pas|no|nao|non|niet
degrees:  # the bare word stands between the third and the fourth
  - slightly|a little|a bit|mildly|etwas|leicht|un peu|un poco|um pouco|een beetje|un po
  - somewhat|tend to|rather|partly|partially|eher|teilweise|plutot|algo|mas bien|parcialmente|em parte|piuttosto|enigszins
  - moderately|fairly|quite|mostly|pretty|ziemlich|uberwiegend|assez|moyennement|bastante|moderadamente|abbastanza|redelijk|tamelijk
  - very|strongly|much|highly|a lot|sehr|stark|viel|tres|fortement|muy|mucho|muito|fortemente|molto|zeer|heel|erg
  - >-
    very strongly|extremely|completely|totally|entirely|fully|absolutely|definitely|voll und ganz|voll|vollig|vollkommen|absolut|ausserst
    |tout a fait|totalement|completement|extremement|totalmente|completamente|extremadamente|extremamente|plenamente|del tutto
    |assolutamente|helemaal|volledig
fillers: i|ich|je|suis|estoy|de|d|en|in|mee|the
opposite_prefixes: dis|un|in|im|ir|des|on|non|mal|me
opposites:
  bad: good
  poor: good
  worse: better
  low: high
  lower: higher
  less: more
  difficult: easy
  hard: easy
  negative: positive
  false: "true"
  weak: strong
  oppose: support
  liberal: conservative
  schlecht: gut
  schlechter: besser
  lehne ab: stimme zu
  ablehnung: zustimmung
  mauvais: bon
  difficile: facile
  dificil: facil
  peor: mejor
  discordo: concordo
  slecht: goed
