# Writes web/data/ratings.csv and films.csv from the `movielens` table of the dslabs package.
# Run from the project's root: Rscript scripts/export-movielens.R

movielens <- dslabs::movielens

# write.csv would quote every text, and would re-encode it for the locale.
write_table <- function(columns, path) {
  cells <- lapply(columns, function(column) {
    text <- enc2utf8(ifelse(is.na(column), "", as.character(column)))
    ifelse(grepl('[",]', text), paste0('"', gsub('"', '""', text), '"'), text)
  })
  lines <- c(paste(names(columns), collapse = ","), do.call(paste, c(cells, sep = ",")))
  output <- file(path, "wb")
  on.exit(close(output))
  writeLines(lines, output, useBytes = TRUE)
}

ratings <- movielens[order(movielens$userId, movielens$movieId), ]
write_table(
  list(user = ratings$userId, item = ratings$movieId, rating = ratings$rating, time = ratings$timestamp),
  "web/data/ratings.csv"
)

films <- movielens[!duplicated(movielens$movieId), ]
films <- films[order(films$movieId), ]
write_table(
  list(
    item = films$movieId,
    title = ifelse(is.na(films$title), paste("MovieLens film", films$movieId), trimws(films$title)),
    year = films$year,
    genres = sub("(no genres listed)", "", films$genres, fixed = TRUE)
  ),
  "web/data/films.csv"
)
