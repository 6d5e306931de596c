<tool id="methylfill_evaluate" name="methylfill evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>ranks filling methods on your own data</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @EVALUATE_FORM_LINKS@
        @METHYLFILL@ evaluate @INPUTS@ @EVALUATE_FORM_ARGUMENTS@
            --outdir results
    ]]></command>
    <expand macro="names" links="@EVALUATE_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="evaluate_form"/>
    </inputs>
    <outputs>
        <data name="ranking" format="tsv" from_work_dir="results/ranking.tsv" label="Ranking of methods (${tool.name} on ${on_string})"/>
        <data name="breakdown" format="tsv" from_work_dir="results/breakdown.tsv" label="Errors by kind of CpG (${tool.name} on ${on_string})"/>
        <data name="components" format="tsv" from_work_dir="results/components.tsv" label="Principal components (${tool.name} on ${on_string})"/>
        <data name="clock_shifts" format="tsv" from_work_dir="results/clocks.tsv" label="Changes in clock scores (${tool.name} on ${on_string})"/>
        <collection name="further" type="list" label="Further tables (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv$" directory="further" format="tsv"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv\.gz$" directory="further" format="tabular.gz"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.npz$" directory="further" format="npz"/>
        </collection>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="evaluate_tests"/>
    </tests>
    <help>@EVALUATE_HELP@</help>
    <expand macro="citations"/>
</tool>
