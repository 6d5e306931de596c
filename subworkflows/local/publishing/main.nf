// How results reach --outdir without harm to what is there. `methylfill run` cannot see that folder from its task.

include { readSchema } from '../parameters'

def resultNames(settings) {
    return readSchema()['x-results'].findAll { name -> settings.tsv || !name.startsWith('betas.tsv') }
}

// A run lists what it wrote, each file with its fingerprint.
def listedFiles(folder) {
    def list = folder.resolve(readSchema()['x-list-file'])
    return list.exists() && list.size() ? new groovy.json.JsonSlurper().parseText(list.getText('UTF-8')).files : null
}

// The SHA-256 of the size, the first megabyte and the last, as in methylfill/stages/earlier.py.
def fingerprint(path) {
    def digest = java.security.MessageDigest.getInstance('SHA-256')
    def length = Math.min(path.size(), 1L << 20)
    digest.update("${path.size()}:".toString().bytes)
    [0, path.size() - length].each { start ->
        path.withInputStream { stream ->
            stream.skipNBytes(start)
            digest.update(stream.readNBytes(length as int))
        }
    }
    return digest.digest().encodeHex().toString()
}

// The names of the files that an earlier run left in a cohort's folder. Where it left no list, its status tells.
def earlierResults(folder, settings) {
    def listed = listedFiles(folder)
    if (listed != null) {
        return listed.findAll { name, mark -> !(name =~ /^\/|\.\./) && folder.resolve(name).isFile() && fingerprint(folder.resolve(name)) == mark }.keySet().toList()
    }
    def ran = file(settings.outdir, glob: false).resolve('status.tsv').exists() && folder.resolve('report.html').exists()
    return ran ? readSchema()['x-results'] : []
}

// Those that this run has not replaced would pass for its own.
def removeStale(folder, earlier) {
    def current = listedFiles(folder)
    earlier.findAll { name -> current != null && !current.containsKey(name) }.each { name -> folder.resolve(name).delete() }
}

// Nextflow publishes over whatever is there.
def refuseOverwrite(cohorts, settings) {
    def outdir = file(settings.outdir, glob: false)
    def names = resultNames(settings).collect { name -> name.tokenize('/')[0] } + ['betas.tsv.gz', 'status.tsv']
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
    cohorts.collect { meta, _inputs, _own -> outdir.resolve(meta.folder) }.each { folder ->
        def ours = earlierResults(folder, settings)
        resultNames(settings).findAll { name -> folder.resolve(name).exists() && !(name in ours) }.each { name ->
            error("--outdir: a result would overwrite ${folder.resolve(name)}, which methylfill did not write there, or which has been changed since. Move it away, or choose another folder.")
        }
    }
}

// A hard link takes no space, but only a trial shows whether the two folders allow one.
def canLink(outdir) {
    // Docker's files may belong to root, and then only root may link them.
    if (outdir.scheme != 'file' || workflow.workDir.scheme != 'file' || workflow.containerEngine == 'docker') {
        return false
    }
    def trial = [workflow.workDir, outdir].collect { folder -> folder.resolve(".link-${workflow.sessionId}") }
    trial.each { path -> path.parent.mkdirs() }
    trial[0].text = ''
    try {
        trial[0].mklink(trial[1], hard: true, overwrite: true)
    }
    catch (Exception refusal) {
        log.debug("Results are copied: ${refusal}")
    }
    def linked = trial[1].exists()
    trial.each { path -> path.delete() }
    return linked
}
