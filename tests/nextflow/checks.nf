// Try each case of cases.json on the pipeline's checks, so that one start of Java serves them all.

include { contentsDigest ; inputPaths ; rootCause       } from '../../subworkflows/local/cohorts'
include { gatheredScores                                } from '../../subworkflows/local/outcome'
include { refuseOverwrite                               } from '../../subworkflows/local/publishing'
include { checkCommandLine ; stageWords ; typedSettings } from '../../subworkflows/local/parameters'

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
    file('gathered.tsv').text = gatheredScores(['plain', 'bridged'].collect { name -> [[cohort: name], file("${name}.txt")] })
    def cases = new groovy.json.JsonSlurper().parseText(file('cases.json').text)
    file('outcomes.json').text = groovy.json.JsonOutput.toJson(cases.collectEntries { name, given -> [name, outcome(given)] })
}
