<tool id="methylfill_cells" name="methylfill cells" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>estimates the fractions of blood cell types</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @CELLS_FORM_LINKS@
        @METHYLFILL@ cells @INPUTS@ @CELLS_FORM_ARGUMENTS@
            --output results/cells.tsv
    ]]></command>
    <expand macro="names" links="@CELLS_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="cells_form"/>
    </inputs>
    <outputs>
        <data name="cells" format="tsv" from_work_dir="results/cells.tsv" label="Cell fractions (${tool.name} on ${on_string})"/>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="cells_tests"/>
    </tests>
    <help>@CELLS_HELP@</help>
    <expand macro="citations"/>
</tool>
