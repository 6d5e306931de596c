<tool id="methylfill_import" name="methylfill import" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>reads methylation files into one matrix</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @IMPORT_FORM_LINKS@
        @METHYLFILL@ import @INPUTS@ @IMPORT_FORM_ARGUMENTS@
            --output results/imported.h5ad
    ]]></command>
    <expand macro="names" links="@IMPORT_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="import_form"/>
    </inputs>
    <outputs>
        <data name="matrix" format="h5ad" from_work_dir="results/imported.h5ad" label="Imported matrix (${tool.name} on ${on_string})"/>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="import_tests"/>
    </tests>
    <help>@IMPORT_HELP@</help>
    <expand macro="citations"/>
</tool>
