// From --input to cohorts: [meta, data files, the cohort's own options].
//
// meta.cohort is the user's name for it, meta.id a form of that which schedulers accept in a job's name,
// and meta.folder its place under --outdir.

include { existingFile } from '../parameters'

def readCohorts(input) {
    def path = file(input, glob: false)
    def paths = path.exists() || !(input =~ /[*?\[{]/) ? [path] : files(input, type: 'any').sort { match -> match.toString() }
    if (!paths) {
        error("--input: no file matches ${input}. Check the pattern.")
    }
    def rows = paths.size() == 1 && isSamplesheet(paths[0])
        ? readSamplesheet(paths[0])
        : paths.collect { match -> [cohort: 'all', file: existingFile(match, '--input', [:])] }

    def cohorts = rows.groupBy { row -> row.cohort }
    def ids = cohorts.keySet().collect { name -> name.replaceAll(/[^A-Za-z0-9_-]/, '_') }
    return cohorts.keySet().toList().withIndex().collect { name, index ->
        def inputs = cohorts[name].collect { row -> row.file }
        def meta = [
            id: ids.count(ids[index]) > 1 ? ids[index] + '.' + (index + 1) : ids[index],
            cohort: name,
            folder: cohorts.size() > 1 ? name : '',
            contents: contentsDigest(inputs),
        ]
        def sheet = cohorts[name].findResult { row -> row.samples }
        [meta, inputs, sheet ? [samples: sheet] : [:]]
    }
}

// -resume sees neither the order of a task's files nor an edit inside a folder, so the meta map carries both.
def contentsDigest(inputs) {
    def entries = inputs.collect { input ->
        def inside = input.isDirectory() ? files("${input.toUriString()}/**") : []
        [input.toUriString()] + inside.collect { entry -> "${entry} ${entry.size()} ${entry.lastModified()}" }.sort()
    }
    return entries.toString().md5()
}

def isSamplesheet(path) {
    if (!path.isFile() || !(path.name.toLowerCase() =~ /\.(csv|tsv|txt)$/)) {
        return false
    }
    // Latin-1 decodes any bytes, and a data file may be in any encoding.
    def header = path.withReader('ISO-8859-1') { reader -> reader.readLine() } ?: ''
    return header.replaceAll(/[^\t -~]/, '').toLowerCase().tokenize('",;\t').any { name -> name.trim() in ['file', 'cohort'] }
}

// Nextflow's splitCsv does not undo the doubled quotes that spreadsheets write.
def splitFields(line, separator) {
    def pattern = separator + '(?:"((?:[^"]|"")*)" *(?=' + separator + '|$)|([^' + separator + ']*))'
    return (separator + line).findAll(pattern) { _match, inside, bare -> (inside?.replace('""', '"') ?: bare ?: '').trim() }
}

def readSamplesheet(sheet) {
    def text = new String(sheet.bytes, 'UTF-8').replace('\uFEFF', '')
    if (text.contains('\uFFFD')) {
        error("${sheet}: the samplesheet is not UTF-8 text. Save it as 'CSV UTF-8'.")
    }
    def lines = text.readLines()
    def separator = lines[0].find(/[\t;,]/) ?: '\t'
    def columns = splitFields(lines[0].toLowerCase(), separator)
    if (columns.count('file') != 1) {
        error("${sheet}: a samplesheet needs one column named 'file'. This one has: ${columns.join(', ')}.")
    }
    (columns - ['file', 'cohort', 'samples', '']).each { name -> log.warn("${sheet}: the column '${name}' is ignored.") }

    def rows = lines.withIndex(1).drop(1).findResults { line, number ->
        def fields = splitFields(line, separator)
        fields.any() ? samplesheetRow(sheet, "${sheet}, line ${number}", columns, fields) : null
    }
    if (!rows) {
        error("${sheet}: the samplesheet lists no file. Add a row for each data file.")
    }
    checkAgainstEarlierRows(rows)
    return rows
}

def samplesheetRow(sheet, place, columns, fields) {
    if (fields.drop(columns.size()).any()) {
        error("${place}: there are ${fields.size()} fields, and the header has ${columns.size()}. Put quotes around a name that holds the separator.")
    }
    def row = [columns, fields].transpose().collectEntries()
    ['file', 'cohort'].findAll { name -> name in columns && !row[name] }.each { name ->
        error("${place}: '${name}' is empty. Fill it in, or remove the row.")
    }
    def cohort = row.cohort ?: 'all'
    // It names a folder, and is a cell in tables that spreadsheets open.
    if (cohort =~ /^[.=+@-]|[\p{Cntrl}\/]/ || cohort.getBytes('UTF-8').size() > 100) {
        error("${place}: '${cohort}' cannot name a cohort. Use at most 100 bytes, no slash, and none of . = + - @ at the start.")
    }
    if (cohort.toLowerCase() in ['multiqc', 'pipeline_info', 'status.tsv', 'clocks.tsv']) {
        error("${place}: '${cohort}' cannot name a cohort, because the pipeline writes that itself. Choose another name.")
    }
    return [
        place: place,
        cohort: cohort,
        file: existingFile(besideSheet(sheet, row.file), place, [:]),
        samples: row.samples ? existingFile(besideSheet(sheet, row.samples), place, [format: 'file-path']) : null,
    ]
}

def besideSheet(sheet, name) {
    return name.contains('://') ? file(name, glob: false) : sheet.resolveSibling(name).normalize()
}

def checkAgainstEarlierRows(rows) {
    rows.groupBy { row -> row.cohort.toLowerCase() }.values().each { group ->
        def seen = [] as Set
        def sheet = group.findResult { row -> row.samples }
        group.each { row ->
            if (row.cohort != group[0].cohort) {
                error("${row.place}: the cohorts '${group[0].cohort}' and '${row.cohort}' differ only in case. Spell them alike, or rename one.")
            }
            if (!seen.add(row.file)) {
                error("${row.place}: ${row.file} is already in this cohort. Remove the row.")
            }
            if (row.samples && row.samples != sheet) {
                error("${row.place}: this cohort already has the sample sheet ${sheet}. Give each cohort one.")
            }
        }
    }
}

// Nextflow publishes over whatever is there.
def refuseOverwrite(cohorts, settings) {
    def outdir = file(settings.outdir, glob: false)
    def names = ['betas.h5ad', 'betas.tsv.gz', 'clocks.tsv', 'qc', 'report.html', 'summary.tsv', 'multiqc', 'status.tsv', 'age_acceleration.tsv', 'age_accuracy.tsv']
    def folders = ([outdir] + cohorts.collect { meta, _inputs, _own -> outdir.resolve(meta.folder) })
        .findAll { folder -> folder.scheme == 'file' && folder.exists() }
        .collect { folder -> folder.toRealPath() }
    def targets = folders.collectMany { folder -> names.collect { name -> folder.resolve(name) } }
    def sources = cohorts.collectMany { _meta, inputs, own -> inputs + own.values() } + settings.values() + [file(settings.input, glob: false)]
    sources.findAll { source -> source instanceof Path && source.scheme == 'file' && source.exists() }.each { source ->
        def real = source.toRealPath()
        if (real in folders || targets.any { target -> real.startsWith(target) }) {
            error("--outdir: writing to ${outdir} would overwrite or change the input ${source}. Choose another folder.")
        }
    }
}
