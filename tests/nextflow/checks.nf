// Try each case of cases.json on the pipeline's checks, so that one start of Java serves them all.

include { contentsDigest ; inputPaths                   } from '../../subworkflows/local/cohorts'
include { refuseOverwrite                               } from '../../subworkflows/local/publishing'
include { checkCommandLine ; stageWords ; typedSettings } from '../../subworkflows/local/parameters'

// Each call of an included function wraps the exception once more.
def rootCause(exception) {
    return exception.cause ? rootCause(exception.cause) : exception
}

def outcome(given) {
    try {
        checkCommandLine(given, [])
        def settings = typedSettings(given)
        def inputs = inputPaths(settings.input)
        refuseOverwrite([[[folder: ''], inputs, [:]]], settings)
        return [
            words: ['run', 'morel'].collectEntries { stage -> [stage, stageWords(stage, settings).collect { word -> word.toString() }] },
            files: inputs.collect { input -> input.name },
            digests: [contentsDigest(inputs), contentsDigest(inputs.reverse())],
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
