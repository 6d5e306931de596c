<tool id="methylfill_export" name="methylfill export" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>writes a methylfill matrix as a table</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @EXPORT_FORM_LINKS@
        @METHYLFILL@ export @INPUTS@ @EXPORT_FORM_ARGUMENTS@
            --output results/table.tsv
        #if $table
            && if [ -e results/table.tsv.marks.npz ]; then
                mkdir -p '$table.files_path' && mv results/table.tsv.marks.npz '$table.files_path/marks.npz';
            fi
        #end if
    ]]></command>
    <expand macro="names" links="@EXPORT_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="export_form"/>
    </inputs>
    <outputs>
        <data name="table" format="tabular" from_work_dir="results/table.tsv" label="Table of ${layer} (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="export_tests"/>
    </tests>
    <help>@EXPORT_HELP@</help>
    <expand macro="citations"/>
</tool>
