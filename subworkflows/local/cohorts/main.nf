// From --input to cohorts: [meta, data files, the cohort's own options].
//
// meta.cohort is the user's name for it, meta.id a form of that which schedulers accept in a job's name,
// meta.folder its place under --outdir, and meta.link whether its results are published as hard links.

include { METHYLFILL_CHECK_LAUNCH   } from '../../../modules/local/check_launch'
include { inPipelineWords           } from '../outcome'
include { existingFile              } from '../parameters'
include { canLink ; refuseOverwrite } from '../publishing'

workflow READ_COHORTS {
    take:
    settings
    unknown // the names of parameters that are not in the schema

    main:
    def paths = inputPaths(settings.input)
    def sheet = paths.size() == 1 && isSamplesheet(paths[0]) ? paths[0] : null
    // The time of launch would keep -resume from reusing the check.
    def texts = (settings + [trace_report_suffix: null]).collectEntries { name, value ->
        [name, value == null || value instanceof Boolean ? value : value.toString()]
    }
    METHYLFILL_CHECK_LAUNCH([[id: 'launch'], groovy.json.JsonOutput.toJson([settings: texts, unknown: unknown]), sheet ?: []])

    ch_cohorts = METHYLFILL_CHECK_LAUNCH.out.plan.flatMap { _meta, answer ->
        try {
            cohortsOf(new groovy.json.JsonSlurper().parseText(answer.getText('UTF-8')), sheet, paths, settings)
        }
        catch (Exception refusal) {
            error(rootCause(refusal).message)
        }
    }

    emit:
    ch_cohorts
}

// Inside an operator, each call of a function wraps an error once more, and Nextflow would show only the wrapper.
def rootCause(exception) {
    return exception.cause ? rootCause(exception.cause) : exception
}

def cohortsOf(plan, sheet, paths, settings) {
    if (plan.refusal) {
        error(inPipelineWords(plan.refusal))
    }
    plan.warnings.each { warning -> log.warn(warning) }
    def cohorts = plan.cohorts.collect { cohort -> withFiles(cohort, sheet, paths, settings) }
    refuseOverwrite(cohorts, settings)
    def link = settings.publish_dir_mode == 'auto' && canLink(file(settings.outdir, glob: false))
    return cohorts.collect { meta, inputs, own -> [meta + [link: link], inputs, own] }
}

def inputPaths(input) {
    def path = file(input, glob: false)
    def paths = path.exists() || !(input =~ /[*?\[{]/) ? [path] : files(input, type: 'any').sort { match -> match.toString() }
    if (!paths) {
        error("--input: no file matches ${input}. Check the pattern.")
    }
    return paths.collect { match -> existingFile(match, '--input', [:]) }
}

def withFiles(cohort, sheet, paths, settings) {
    def inputs = sheet ? cohort.files.collect { row -> existingFile(besideSheet(sheet, row.path), row.place, [:]) } : paths
    // One sample sheet may describe the samples of all the cohorts.
    def own = cohort.samples
        ? [samples: existingFile(besideSheet(sheet, cohort.samples), sheet.name, [format: 'file-path'])]
        : cohort.meta.folder && settings.samples ? [ignore_extra_samples: true] : [:]
    return [[id: cohort.meta.id, cohort: cohort.meta.cohort, folder: cohort.meta.folder, contents: contentsDigest(inputs)], inputs, own]
}

def besideSheet(sheet, name) {
    return name.contains('://') ? file(name, glob: false) : sheet.resolveSibling(name).normalize()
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
