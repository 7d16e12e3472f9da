"""Print commuters.csv: a synthetic survey with three planted segments. It describes no real person."""

import numpy as np
import pandas as pd

ROWS = 400
SCALE = np.array(["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"])
# For each segment: the mean answer from 0 to 4, or the chance of a tick.
ITEMS = {
    "enjoy_driving": (3.3, 0.9, 1.0),
    "need_a_car": (3.4, 1.8, 0.6),
    "watch_fares": (1.0, 3.4, 1.2),
    "wait_for_offers": (1.2, 3.2, 1.0),
    "want_exercise": (1.0, 1.1, 3.4),
    "mind_emissions": (1.1, 1.9, 3.3),
}
APPS = {"Parking": (0.8, 0.1, 0.05), "Timetable": (0.15, 0.85, 0.4), "Bike hire": (0.05, 0.1, 0.7)}


def commuters() -> tuple[pd.DataFrame, np.ndarray]:
    """The answers, and each row's segment."""
    rng = np.random.default_rng(0)
    segment = rng.choice(3, ROWS, p=[0.45, 0.33, 0.22])
    table = pd.DataFrame({"respondent_id": [f"R{row:03}" for row in range(1, ROWS + 1)]})
    for item, means in ITEMS.items():
        answers = rng.normal(np.take(means, segment), 0.75).round().clip(0, 4).astype(int)
        table[item] = np.where(rng.random(ROWS) < 0.04, "", SCALE[answers])
    ticks = rng.random((ROWS, len(APPS))) < np.array(list(APPS.values())).T[segment]
    table["apps"] = [";".join(np.array(list(APPS))[row]) for row in ticks]
    table["monthly_spend"] = rng.lognormal(np.log([190, 60, 35])[segment], 0.6).round().astype(int).astype(str)
    table.iloc[6, 1:] = ""  # one respondent answered nothing
    table["age"] = rng.normal(np.take([47, 36, 38], segment), 11).clip(18, 80).astype(int)
    table["region"] = rng.choice(["North", "South", "West"], ROWS)
    table["would_buy_pass"] = np.where(rng.random(ROWS) < np.take([0.12, 0.7, 0.35], segment), "yes", "no")
    table["survey_weight"] = (np.where(table["age"] < 35, 1.5, 0.8) * rng.lognormal(0, 0.2, ROWS)).round(2)
    return table, segment


if __name__ == "__main__":
    print(commuters()[0].to_csv(index=False), end="")
