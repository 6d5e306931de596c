// What is read from nextflow_schema.json: the help, and which parameters are switches, files or a stage's options.
// Only what is particular to Nextflow is checked here. The values are checked in Python, by METHYLFILL_CHECK_LAUNCH.

def readSchema() {
    return new groovy.json.JsonSlurper().parseText(file("${moduleDir}/../../../nextflow_schema.json", glob: false).text)
}

def schemaGroups() {
    return readSchema()['$defs']
}

def schemaRules() {
    return schemaGroups().values().collectEntries { group -> group['properties'] }
}

def helpText() {
    def sections = schemaGroups().values().collect { group ->
        def entries = group['properties'].collect { name, rule ->
            def choices = rule['enum'] ? " One of: ${rule['enum'].join(', ')}." : ''
            def preset = rule.containsKey('default') ? " [default: ${rule['default']}]" : ''
            def lines = "${rule.description}${choices}${preset}".findAll(/\S.{0,85}(?=\s|$)/)
            "  --${name}".padRight(27) + ' ' + lines.join('\n' + ' ' * 28)
        }
        "${group.title}\n${entries.join('\n')}"
    }
    def usage = 'Usage: nextflow run PIPELINE --input INPUT --outdir DIR [-profile PROFILE] [--name VALUE ...]'
    return ([usage] + sections).join('\n\n')
}

// Every parameter as a switch, a number, a file or text, or else its default. From Nextflow 26.04, all of them arrive as text.
def typedSettings(given) {
    return schemaRules().collectEntries { name, rule ->
        def value = given.containsKey(name) ? given[name] : null
        [name, value == null ? rule['default'] : typedValue(name, value, rule)]
    }
}

def typedValue(name, value, rule) {
    def text = value instanceof Path ? value.toUriString() : value instanceof List ? value.join(',') : value.toString()
    if (rule.type == 'boolean') {
        if (!(text.toLowerCase() in ['true', 'false'])) {
            error("--${name} is '${text}'. It must be true or false.")
        }
        return text.toBoolean()
    }
    // Nextflow gives `true` for an option with nothing after it.
    if (text.toLowerCase() in ['true', '']) {
        error("--${name} needs a value.")
    }
    if (text =~ /\p{Cntrl}/) {
        error("--${name} holds a tab, a line break or another control character. Remove it.")
    }
    if (rule.type != 'string' && text.isNumber()) {
        return text.toBigDecimal()
    }
    if (rule['x-keywords'] && text =~ rule['x-keywords']) {
        return text
    }
    return rule.exists ? existingFile(file(text, glob: false), "--${name}", rule) : text
}

// The path, if it exists and Nextflow can stage it. `place` says where the user named it.
def existingFile(path, place, rule) {
    if (!path.exists()) {
        error("${place}: ${path.toUriString()} does not exist. ${rule.errorMessage ?: 'Check the path.'}")
    }
    if (rule.format == 'file-path' && path.isDirectory()) {
        error("${place}: ${path.toUriString()} is a folder. Give a file.")
    }
    if (rule.format == 'directory-path' && !path.isDirectory()) {
        error("${place}: ${path.toUriString()} is a file. Give a folder.")
    }
    // Nextflow leaves the first set unescaped in its shell scripts, and container engines split mounts at the second.
    def real = path.scheme == 'file' ? path.toRealPath() : path
    def unsafe = "${path}${real}".find(/[\p{Cntrl}*?\[\]{}$]/)
        ?: workflow.containerEngine && path.scheme == 'file' ? "${real.isDirectory() ? real : real.parent}".find(/[:,]/) : null
    if (unsafe) {
        error("${place}: Nextflow cannot stage ${real}, because the path holds '${unsafe}'. Rename or move it.")
    }
    return path
}

// The command-line words for those options of a stage that differ from the stage's own defaults.
def stageWords(stage, settings) {
    return readSchema()['x-stage-defaults'][stage]
        .findAll { name, preset -> settings[name] != null && settings[name].toString() != preset.toString() }
        .collectMany { name, _preset ->
            def flag = name.replace('_', '-')
            def value = settings[name]
            value instanceof Boolean
                ? [(value ? '--' : '--no-') + flag]
                : ['--' + flag, value instanceof Path ? value : value.toString()]
        }
}

// The settings for a matrix that has been read, joined to its sheet and filtered already.
def afterLoading(settings) {
    def applied = readSchema()['x-applied-by-loading']
    return settings.findAll { entry -> !(entry.key in applied) }
}

// Refuse what Nextflow would let pass in silence.
def checkCommandLine(given, arguments) {
    // Nextflow's own -stub leaves a `true` behind.
    def stray = arguments.findAll { word -> !(workflow.stubRun && word == 'true') }
    if (stray) {
        error("Unexpected argument '${stray[0]}'. An option takes one value: put a glob in quotes, and separate a list with commas.")
    }
    def known = schemaRules().keySet()
    def words = workflow.commandLine.tokenize().collect { word -> word.tokenize('=')[0] }
    def repeated = known.find { name -> words.count('--' + name) > 1 }
    if (repeated) {
        error("--${repeated} is given more than once, and only the last would count. Give it once.")
    }
    schemaGroups().values().collectMany { group -> group.required ?: [] }.each { name ->
        if (given[name] == null) {
            error("--${name} is missing. ${schemaRules()[name].description} See --help.")
        }
    }
}
