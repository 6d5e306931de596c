#!/usr/bin/env nextflow

// A pipeline of your own that includes methylfill, with none of methylfill's config and without its bin/.
// The commands come from an installed wheel, or from the image:
//
//     nextflow run examples/include/main.nf -with-podman methylfill.localhost/methylfill:0.2.0

include { METHYLFILL        } from '../../workflows/methylfill'
include { METHYLFILL_EXPORT } from '../../modules/local/export'

workflow {
    def example = file("${moduleDir}/../../assets/example")

    // The whole workflow. Its options are named like the pipeline's parameters.
    METHYLFILL(
        channel.of([[id: 'example'], [example.resolve('betas.tsv')], [samples: example.resolve('samples.tsv')]]),
        [annotation: example.resolve('annotation.tsv'), clocks: 'horvath2013,hannum', tsv: false],
    )
    METHYLFILL.out.scores.view { _meta, scores -> "Clock scores: ${scores}" }

    // One module. It takes [meta, inputs, command-line words, the files among those words].
    METHYLFILL_EXPORT(METHYLFILL.out.matrix.map { meta, matrix -> [meta, matrix, ['--layer', 'error', '--offline'], []] })
    METHYLFILL_EXPORT.out.table.view { _meta, table -> "Standard errors: ${table}" }
}
