// The input of a module: the files among the command-line words are listed again, so that Nextflow stages them.
def moduleInput(meta, inputs, words) {
    return [meta, inputs, words, words.findAll { word -> word instanceof Path }]
}
