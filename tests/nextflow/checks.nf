// Try each case of cases.json on the pipeline's checks, so that one start of Java serves them all.

include { readCohorts ; refuseOverwrite                  } from '../../subworkflows/local/cohorts'
include { checkCommandLine ; optionWords ; typedSettings } from '../../subworkflows/local/parameters'
include { checkSharding                                  } from '../../workflows/methylfill'

// Each call of an included function wraps the exception once more.
def rootCause(exception) {
    return exception.cause ? rootCause(exception.cause) : exception
}

def outcome(given) {
    try {
        checkCommandLine(given, [])
        def settings = typedSettings(given)
        checkSharding(settings)
        def cohorts = readCohorts(settings.input)
        refuseOverwrite(cohorts, settings)
        return [
            words: optionWords(settings, ['run_options', 'genome_options', 'fill_options']).collect { word -> word.toString() },
            cohorts: cohorts.collect { meta, inputs, own ->
                meta + [files: inputs.collect { input -> input.toString() }, samples: own.samples?.name]
            },
        ]
    }
    catch (Exception refusal) {
        return [refusal: rootCause(refusal).message]
    }
}

workflow {
    def cases = new groovy.json.JsonSlurper().parseText(file('cases.json').text)
    file('outcomes.json').text = groovy.json.JsonOutput.toJson(cases.collectEntries { name, given -> [name, outcome(given)] })
}
