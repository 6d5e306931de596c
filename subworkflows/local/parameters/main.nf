// Everything that is read from nextflow_schema.json: help, checks, and which options belong together.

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

// Every parameter with its true type, or its default. From Nextflow 26.04, all of them arrive as text.
def typedSettings(given) {
    return schemaRules().collectEntries { name, rule ->
        def value = given.containsKey(name) ? given[name] : null
        [name, value == null ? rule['default'] : typedValue(name, value, rule)]
    }
}

def typedValue(name, value, rule) {
    def text = value instanceof Path ? value.toUriString() : value instanceof List ? value.join(',') : value.toString()
    def shown = "--${name} is '${text}'."
    if (rule.type == 'boolean') {
        if (!(text.toLowerCase() in ['true', 'false'])) {
            error("${shown} It must be true or false.")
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
    if (rule.type != 'string') {
        return numberValue(shown, text, rule)
    }
    if (rule['enum'] && !(text in rule['enum'])) {
        error("${shown} Choose from: ${rule['enum'].join(', ')}.")
    }
    if (rule.pattern && !(text =~ rule.pattern)) {
        error("${shown} ${rule.errorMessage}")
    }
    if (rule['x-keywords'] && text =~ rule['x-keywords']) {
        return text
    }
    return rule.exists ? existingFile(file(text, glob: false), "--${name}", rule) : text
}

def numberValue(shown, text, rule) {
    def whole = rule.type == 'integer'
    if (whole ? !text.isBigInteger() : !text.isBigDecimal()) {
        error("${shown} It must be a ${whole ? 'whole ' : ''}number.")
    }
    def number = whole ? text.toBigInteger() : text.toBigDecimal()
    if (rule.minimum != null && number < rule.minimum) {
        error("${shown} It must be at least ${rule.minimum}.")
    }
    if (rule.maximum != null && number > rule.maximum) {
        error("${shown} It must be at most ${rule.maximum}.")
    }
    return number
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

// The command-line words for those options of these groups that differ from their defaults.
def optionWords(settings, groups) {
    def schema = schemaGroups()
    return groups
        .collectEntries { group -> schema[group]['properties'] }
        .findAll { name, rule -> settings[name] != null && settings[name] != rule['default'] }
        .collectMany { name, _rule ->
            def flag = name.replace('_', '-')
            def value = settings[name]
            value instanceof Boolean
                ? [(value ? '--' : '--no-') + flag]
                : ['--' + flag, value instanceof Path ? value : value.toString()]
        }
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
    given.keySet().findAll { name -> !(name in known) }.each { name -> checkUnknownName(name, known) }
    schemaGroups().values().collectMany { group -> group.required ?: [] }.each { name ->
        if (given[name] == null) {
            error("--${name} is missing. ${schemaRules()[name].description} See --help.")
        }
    }
}

def checkUnknownName(name, known) {
    // Nextflow has already turned --max-error into maxError.
    def plain = name.toLowerCase().replace('_', '')
    def left_out = readSchema()['x-left-out'].find { entry -> plain == entry.key.replace('_', '') }
    if (left_out) {
        error("The pipeline has no --${left_out.key}. ${left_out.value}")
    }
    def negated = known.find { ours -> plain in ['no', 'skip'].collect { start -> start + ours.replace('_', '') } }
    if (negated && schemaRules()[negated].type == 'boolean') {
        error("Unknown parameter --${name}. Did you mean --${negated} false?")
    }
    def distances = known.collectEntries { ours -> [ours, editDistance(plain, ours.replace('_', ''))] }
    def nearest = distances.min { entry -> entry.value }
    // `genomes` is the iGenomes table, which many sites' configs define.
    if (name != 'genomes' && nearest.value <= (plain.size() < 9 ? 1 : 2)) {
        error("Unknown parameter --${name}. Did you mean --${nearest.key}?")
    }
    log.warn("Unknown parameter --${name} is ignored.")
}

// The fewest insertions, deletions, substitutions and swaps of neighbours that turn one word into the other.
def editDistance(left, right) {
    def rows = [(0..right.size()).toList()]
    (0..<left.size()).each { i ->
        def row = [i + 1]
        (0..<right.size()).each { j ->
            def costs = [rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (left[i] == right[j] ? 0 : 1)]
            def swapped = i > 0 && j > 0 && left[i] == right[j - 1] && left[i - 1] == right[j]
            row.add(swapped ? (costs + [rows[i - 1][j - 1] + 1]).min() : costs.min())
        }
        rows.add(row)
    }
    return rows.last().last()
}
