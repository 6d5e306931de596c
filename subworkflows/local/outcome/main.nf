// What a run leaves besides its results: its parameters, its versions, and how each cohort ended.

include { earlierResults ; removeStale } from '../publishing'

def tableLine(fields) {
    return fields.collect { field -> field.contains('"') ? '"' + field.replace('"', '""') + '"' : field }.join('\t') + '\n'
}

// The clock tables of several cohorts as one, from a list of [meta, table]. A column that a cohort lacks is NA.
def gatheredScores(tables) {
    def rows = tables.toSorted { pair -> pair[0].cohort }.collectMany { meta, table ->
        // Only a tab outside quotes ends a cell.
        def lines = table.readLines('UTF-8').collect { line -> line.split(/\t(?=[^"]*(?:"[^"]*"[^"]*)*$)/, -1).toList() }
        lines.drop(1).collect { cells -> [cohort: tableLine([meta.cohort]).trim()] + [lines[0], cells].transpose().collectEntries() }
    }
    def columns = rows.collect { row -> row.keySet().toList() }.toSet().max { names -> names.size() } ?: ['cohort']
    return ([columns] + rows.collect { row -> columns.collect { name -> row.getOrDefault(name, 'NA') } })
        .collect { cells -> cells.join('\t') + '\n' }
        .join('')
}

// [file name, text] of a cohort's MultiQC content. Among several cohorts each row gets the cohort's id, since
// MultiQC keeps only one of the rows that share a name.
def multiqcSection(meta, path) {
    def section = new groovy.json.JsonSlurper().parseText(path.getText('UTF-8'))
    def data = section.data.collectEntries { name, row -> [meta.folder ? meta.id + ': ' + name : name, row] }
    return [meta.id + '_' + path.name, groovy.json.JsonOutput.toJson(section + [data: data])]
}

// From a list of [process, tool, version].
def versionsYaml(versions) {
    def entries = versions.collect { process, tool, version -> "${process.tokenize(':').last()}:\n  ${tool}: '${version}'\n" }
    return entries.unique().sort().join('') + "Workflow:\n  methylfill: '${workflow.manifest.version}'\n  Nextflow: '${workflow.nextflow.version}'\n"
}

def writeText(path, text) {
    path.parent.mkdirs()
    path.setText(text.toString(), 'UTF-8')
}

def saveParameters(settings) {
    def plain = settings.collectEntries { name, value -> [name, value instanceof Path ? value.toUriString() : value] }
    def path = file("${settings.outdir}/pipeline_info/params_${settings.trace_report_suffix}.json", glob: false)
    writeText(path, groovy.json.JsonOutput.prettyPrint(groovy.json.JsonOutput.toJson(plain)) + '\n')
}

// A message of the command line, with its options spelled as parameters.
def inPipelineWords(message) {
    return message.replaceAll(/(?<![\w-])--(no-)?([a-z][a-z0-9-]*)/) { _flag, negated, name ->
        '--' + name.replace('-', '_') + (negated ? ' false' : '')
    }
}

// Nextflow prints no cause for a task whose failure is ignored, so it is looked up through the trace.
def failedTasks(trace) {
    def tasks = trace.exists() ? trace.splitCsv(header: true, sep: '\t') : []
    def last_attempts = tasks.groupBy { task -> task.name }.values().collect { attempts -> attempts.last() }
    return last_attempts.findAll { task -> task.status == 'FAILED' && task.workdir }.collect { task ->
        def stderr = file("${task.workdir}/.command.err", glob: false)
        def lines = stderr.exists() ? new String(stderr.bytes, 'UTF-8').readLines().findAll { line -> line.trim() } : []
        def message = lines.dropWhile { line -> !line.startsWith('Error: ') }.join(' ') - 'Error: '
        [
            id: task.tag,
            stage: (task.process.tokenize(':').last() - 'METHYLFILL_').toLowerCase(),
            message: inPipelineWords(message.replace('\t', ' ')) ?: "The task ended with status ${task.exit}. See ${task.workdir}.",
        ]
    }
}

// When the run ends, write status.tsv. The channels start with the meta of each cohort that began, and that finished.
def reportStatus(ch_begun, ch_finished, settings) {
    def outdir = file(settings.outdir, glob: false)
    def begun = [].asSynchronized()
    def completed = [].asSynchronized()
    ch_begun.subscribe { cohort -> begun.add([cohort[0], earlierResults(outdir.resolve(cohort[0].folder), settings)]) }
    ch_finished.subscribe { cohort -> completed.add(cohort[0].id) }
    workflow.onComplete {
        if (!begun) {
            return null
        }
        def failures = failedTasks(outdir.resolve("pipeline_info/execution_trace_${settings.trace_report_suffix}.txt"))
        def rows = begun.collect { meta, earlier ->
            def failure = failures.find { task -> task.id == meta.id }
            if (failure) {
                log.error("Cohort '${meta.cohort}' failed in ${failure.stage}: ${failure.message}")
                return [meta.cohort, 'failed', failure.stage, failure.message]
            }
            if (meta.id in completed) {
                removeStale(outdir.resolve(meta.folder), earlier)
            }
            return [meta.cohort, meta.id in completed ? 'completed' : 'unfinished', '', '']
        }
        def table = [['cohort', 'status', 'stage', 'message']] + rows
        writeText(outdir.resolve('status.tsv'), table.collect { row -> tableLine(row) }.join(''))
        log.info("${rows.count { row -> row[1] == 'completed' }} of ${rows.size()} cohorts completed. Results are in ${outdir.toUriString()}")
    }
}
