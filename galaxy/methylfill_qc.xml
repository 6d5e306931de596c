<tool id="methylfill_qc" name="methylfill qc" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>counts the gaps, and finds platforms and failed samples</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @QC_FORM_LINKS@
        @METHYLFILL@ qc @INPUTS@ @QC_FORM_ARGUMENTS@
            --output results/qc
    ]]></command>
    <expand macro="names" links="@QC_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="qc_form"/>
    </inputs>
    <outputs>
        <collection name="quality" type="list" label="Quality tables (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv$" directory="results/qc" format="tsv"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv\.gz$" directory="results/qc" format="tabular.gz"/>
        </collection>
        <data name="sheet" format="tsv" from_work_dir="results/qc/samples.tsv" label="Sample sheet with platforms (${tool.name} on ${on_string})"/>
        <data name="warnings" format="tsv" from_work_dir="results/qc/warnings.tsv" label="Quality warnings (${tool.name} on ${on_string})"/>
        <collection name="further" type="list" label="Further tables (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv$" directory="further" format="tsv"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv\.gz$" directory="further" format="tabular.gz"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.npz$" directory="further" format="npz"/>
        </collection>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="qc_tests"/>
    </tests>
    <help>@QC_HELP@</help>
    <expand macro="citations"/>
</tool>
