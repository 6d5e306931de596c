<tool id="methylfill_annotate" name="methylfill annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>finds the position and island of each CpG</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @ANNOTATE_FORM_LINKS@
        @METHYLFILL@ annotate @INPUTS@ @ANNOTATE_FORM_ARGUMENTS@
            --output results/annotation.tsv
    ]]></command>
    <expand macro="names" links="@ANNOTATE_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="annotate_form"/>
    </inputs>
    <outputs>
        <data name="cpgs" format="tsv" from_work_dir="results/annotation.tsv" label="CpG positions (${tool.name} on ${on_string})"/>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="annotate_tests"/>
    </tests>
    <help>@ANNOTATE_HELP@</help>
    <expand macro="citations"/>
</tool>
