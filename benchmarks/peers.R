# What an R user would run on a table, choosing k up to 10: Rscript peers.R TABLE.csv LABELS.txt
# It writes each row's cluster to the second file, and prints the tool's name and its seconds.
suppressMessages({ library(mclust); library(poLCA); library(cluster) })
files <- commandArgs(trailingOnly = TRUE)
table <- read.csv(files[1], stringsAsFactors = TRUE, na.strings = "")
table <- table[sapply(table, function(column) length(unique(na.omit(column))) > 1)]
numbers <- sapply(table, is.numeric)
set.seed(0)
start <- proc.time()[["elapsed"]]
if (all(numbers)) {
  scaled <- scale(table)
  scaled[is.na(scaled)] <- 0
  tool <- "mclust"
  found <- try(Mclust(scaled, G = 1:10, verbose = FALSE), silent = TRUE)
  if (inherits(found, "try-error")) {  # its VEE model can end in an infinite value
    found <- Mclust(scaled, G = 1:10, modelNames = setdiff(mclust.options("emModelNames"), "VEE"), verbose = FALSE)
  }
  labels <- found$classification
} else if (!any(numbers)) {
  items <- as.formula(paste0("cbind(", paste(names(table), collapse = ","), ") ~ 1"))
  fits <- lapply(2:10, function(k) poLCA(items, table, k, na.rm = FALSE, verbose = FALSE, calc.se = FALSE))
  tool <- "poLCA"
  labels <- fits[[which.min(sapply(fits, `[[`, "bic"))]]$predclass
} else {
  distances <- suppressWarnings(daisy(table, "gower"))
  fits <- lapply(2:10, function(k) pam(distances, k, pamonce = 5))
  tool <- "daisy+pam"
  labels <- fits[[which.max(sapply(fits, function(fit) fit$silinfo$avg.width))]]$clustering
}
writeLines(as.character(labels), files[2])
cat(tool, proc.time()[["elapsed"]] - start, "\n")
