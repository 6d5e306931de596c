#' Open a result of methylfill as a SummarizedExperiment
#'
#' Needs Bioconductor's rhdf5 and SummarizedExperiment.
#'
#' @param path An .h5ad that methylfill wrote, or the folder of a run.
#' @return A SummarizedExperiment with a row per CpG and a column per sample. Its assays are `betas`; `source`, whose
#'   codes are named in `metadata()$source_codes`; `error`, the standard error, which is 0 for a measured value and NA
#'   where there is none; and any further layer, such as `depth`. `metadata()$record` has the run's record, as JSON.
#' @examples
#' result <- read_methylfill("results/betas.h5ad")
#' measured <- ifelse(assay(result, "source") == 0, assay(result, "betas"), NA)
read_methylfill <- function(path) {
  if (dir.exists(path)) path <- file.path(path, "betas.h5ad")
  if (!file.exists(path)) stop(path, ": there is no such file.", call. = FALSE)
  file <- rhdf5::H5Fopen(path, flags = "H5F_ACC_RDONLY")
  on.exit(rhdf5::H5Fclose(file))
  contents <- rhdf5::h5ls(file, recursive = 3, datasetinfo = FALSE)
  inside <- function(group) contents$name[contents$group == paste0("/", group)]
  if (!"source" %in% inside("layers") || !"methylfill" %in% inside("uns")) {
    stop(path, ": this is no result of methylfill.", call. = FALSE)
  }

  read <- function(name) {
    values <- rhdf5::h5read(file, name, bit64conversion = "double")
    if (is.factor(values)) values <- values == "TRUE"
    if (is.raw(values)) storage.mode(values) <- "integer"
    if (is.character(values)) Encoding(values) <- "UTF-8"
    if (is.double(values)) values[is.nan(values)] <- NA
    if (length(dim(values)) == 2) values else as.vector(values)
  }

  read_column <- function(name) {
    part <- function(child) read(paste0(name, "/", child))
    if ("codes" %in% inside(name)) {
      codes <- part("codes")
      as.character(part("categories"))[replace(codes + 1L, codes < 0, NA)]
    } else if ("mask" %in% inside(name)) {
      replace(part("values"), part("mask"), NA)
    } else {
      read(name)
    }
  }

  read_table <- function(group) {
    attributes <- lapply(rhdf5::h5readAttributes(file, group), as.character)
    columns <- attributes[["column-order"]]
    Encoding(columns) <- "UTF-8"
    table <- S4Vectors::DataFrame(row.names = read_column(paste0(group, "/", attributes[["_index"]])))
    # A slash in a name is stored as a division slash.
    for (name in columns) table[[gsub("\u2215", "/", name)]] <- read_column(paste0(group, "/", name))
    table
  }

  codes <- c(
    measured = 0L, sporadic = 1L, block = 2L, unshared = 3L, missing = 4L, female_chry = 5L, not_methylation = 6L,
    too_uncertain = 7L, no_evidence = 8L, unknown_sex_chry = 9L, denoised = 10L
  )
  layers <- union("source", inside("layers"))
  assays <- lapply(c(betas = "X", stats::setNames(paste0("layers/", layers), layers)), read)
  if (is.null(assays$error)) assays$error <- array(0, dim(assays$betas))
  assays$error[assays$error == 0 & assays$source != codes[["measured"]]] <- NA
  SummarizedExperiment::SummarizedExperiment(
    assays,
    rowData = read_table("var"),
    colData = read_table("obs"),
    metadata = list(source_codes = codes, record = read("uns/methylfill/record"))
  )
}
