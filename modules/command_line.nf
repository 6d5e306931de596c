// How the modules turn names and options into a command line. No user's text reaches the shell unquoted.

// One word, or a list of them, as the shell takes it literally.
def quoted(words) {
    return (words instanceof List ? words : [words])
        .collect { word -> "'" + word.toString().replace("'", "'\\''") + "'" }
        .join(' ')
}

// The words, with each file under the name that it was staged by.
def stagedWords(words, staged_files) {
    def remaining = staged_files.iterator()
    return quoted(words.collect { word -> word instanceof Path ? remaining.next() : word })
}

// The input of a module: the files among the words are listed again, so that Nextflow stages them.
def moduleInput(meta, inputs, words) {
    return [meta, inputs, words, words.findAll { word -> word instanceof Path }]
}
