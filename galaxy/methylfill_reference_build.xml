<tool id="methylfill_reference_build" name="methylfill reference build" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>makes a reference panel from your own cohort</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @REFERENCE_BUILD_FORM_LINKS@
        @METHYLFILL@ reference build @INPUTS@ @REFERENCE_BUILD_FORM_ARGUMENTS@
            --output results/panel.h5ad
    ]]></command>
    <expand macro="names" links="@REFERENCE_BUILD_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="reference_build_form"/>
    </inputs>
    <outputs>
        <data name="matrix" format="h5ad" from_work_dir="results/panel.h5ad" label="Reference panel (${tool.name} on ${on_string})"/>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="reference_build_tests"/>
    </tests>
    <help>@REFERENCE_BUILD_HELP@</help>
    <expand macro="citations"/>
</tool>
