# Reads a dataset with arrow and nanoparquet, and checks the rows of every-type.jsonl and the generated rows after them.
# Usage: Rscript read.R DATASET. Prints a line for each reader that passed.
folder <- file.path(commandArgs(trailingOnly = TRUE)[1], "data")
grades <- c("poor", "fair", "good", "mint")

check_flat_columns <- function(rows) {
  made <- rows[rows$id > 6, ]
  stopifnot(
    identical(rows$title[1:5], c("0071", "=1+1", NA, "a,b \"c\"\nd\033[2J_x0041_ ", "")),
    identical(rows$ratio[1:4], c(0.1, NaN, NA, -2.5)),
    identical(rows$weight[1:2], c(1.5, NA)),
    identical(rows$in_stock[1:3], c(TRUE, FALSE, NA)),
    identical(round(rows$price[1:3] * 100), c(1990, -500, NA)),
    identical(round(rows$tax[1:3] * 100), c(105, -1, NA)),
    identical(format(rows$released[1:3]), c("2026-02-28", "1899-12-31", NA)),
    identical(attr(rows$scraped_at, "tzone"), "UTC"),
    identical(round(as.numeric(rows$scraped_at[1:2]) * 1e6), c(1785578400000000, 1785628799999999)),
    identical(as.character(rows$grade[1:5]), c("mint", "poor", NA, "good", "fair")),
    identical(made$title, paste("Item", made$id, "of many")),
    all(round(made$price * 100) == made$id),
    identical(made$in_stock, made$id %% 3 == 0),
    all(as.numeric(made$scraped_at) == 1785715200 + made$id)
  )
}

table <- arrow::Scanner$create(arrow::open_dataset(folder))$ToTable()
table <- table$Take(order(as.vector(table$id)) - 1L)
rows <- as.data.frame(table)
check_flat_columns(rows)
as_text <- function(column) as.vector(column$cast(arrow::utf8()))[1:2]
stopifnot(
  is.ordered(rows$grade),
  identical(levels(rows$grade), grades),
  identical(rows$source[1:5], c("0071", "a/b=c%20 *[x]?", NA, "null", "été 日本+")),
  identical(as_text(table$wide), c("1234567890123456789012345678.0123456789", "-1E-10")),
  identical(as.character(rows$barcode[1:2]), c("9007199254740993", "4006381333931")),
  identical(lapply(rows$tags[1:3], identity), list(c("a", NA, "b \"c\""), character(), NULL)),
  identical(rows$specs[[1]]$key, c("colour", "size")),
  identical(rows$specs[[1]]$value, c("red", "9")),
  identical(rows$seller$name[1:3], c("Zoë", "@home", NA)),
  round(as.numeric(rows$offers[[1]]$seen) * 1e6) == 1782864000000001
)
cat("arrow", nrow(rows), "\n")

# nanoparquet takes one file at a time, and flat columns.
flat <- c("id", "title", "price", "tax", "ratio", "weight", "in_stock", "released", "scraped_at", "grade")
files <- list.files(folder, recursive = TRUE, full.names = TRUE)
rows <- do.call(rbind, lapply(files, nanoparquet::read_parquet, col_select = flat))
check_flat_columns(rows[order(rows$id), ])
cat("nanoparquet", nrow(rows), "\n")
