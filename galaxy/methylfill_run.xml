<tool id="methylfill_run" name="methylfill run" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>fills missing DNA methylation values and scores epigenetic clocks</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @RUN_FORM_LINKS@
        @METHYLFILL@ run @INPUTS@ @RUN_FORM_ARGUMENTS@
            --outdir results
        #if $table
            && if [ -e results/betas.tsv.gz.marks.npz ]; then
                mkdir -p '$table.files_path' && mv results/betas.tsv.gz.marks.npz '$table.files_path/marks.npz';
            fi
        #end if
    ]]></command>
    <expand macro="names" links="@RUN_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="run_form"/>
    </inputs>
    <outputs>
        <data name="matrix" format="h5ad" from_work_dir="results/betas.h5ad" label="Filled matrix (${tool.name} on ${on_string})"/>
        <data name="table" format="tabular.gz" from_work_dir="results/betas.tsv.gz" label="Filled table (${tool.name} on ${on_string})">
            <filter>writing['tsv']</filter>
        </data>
        <data name="cpg_tests" format="tsv" from_work_dir="results/cpg_tests.tsv" label="Tests of CpGs (${tool.name} on ${on_string})">
            <filter>trait</filter>
        </data>
        <collection name="ages" type="list" label="Age acceleration and accuracy (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;age_.+)\.tsv$" directory="results" format="tsv"/>
            <discover_datasets pattern="(?P&lt;designation&gt;age_.+)\.tsv\.gz$" directory="results" format="tabular.gz"/>
            <filter>samples</filter>
        </collection>
        <collection name="quality" type="list" label="Quality tables (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv$" directory="results/qc" format="tsv"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv\.gz$" directory="results/qc" format="tabular.gz"/>
        </collection>
        <data name="networks" format="npz" from_work_dir="model.npz" label="Trained networks (${tool.name} on ${on_string})">
            <filter>method_choice.get('save_model')</filter>
        </data>
        <collection name="further" type="list" label="Further tables (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv$" directory="further" format="tsv"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv\.gz$" directory="further" format="tabular.gz"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.npz$" directory="further" format="npz"/>
        </collection>
        <data name="scores" format="tsv" from_work_dir="results/clocks.tsv" label="Clock scores (${tool.name} on ${on_string})"/>
        <data name="report" format="html" from_work_dir="results/report.html" label="Report (${tool.name} on ${on_string})"/>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="run_tests"/>
    </tests>
    <help>@RUN_HELP@</help>
    <expand macro="citations"/>
</tool>
