<tool id="methylfill_export" name="methylfill export" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>writes a methylfill matrix as a table</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @EXPORT_FORM_LINKS@
        methylfill export @INPUTS@ @EXPORT_FORM_ARGUMENTS@
            --output table.tsv
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data" help="The result of an earlier methylfill tool, or any data that 'methylfill import' reads."/>
        <expand macro="export_form"/>
    </inputs>
    <outputs>
        <data name="table" format="tabular" from_work_dir="table.tsv" label="Table of ${layer} (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="inputs" value="filled.h5ad" ftype="h5ad"/>
            <param name="layer" value="source"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="301"/>
                    <has_n_columns n="13"/>
                    <has_text text="measured"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns a methylfill matrix into a tab-separated table, with a row for each CpG and a column for each sample, for other
Galaxy tools, R or a spreadsheet.

Besides the beta values, it can write where each value came from (measured, or filled by which stage), the standard
error of each filled value, or the ends of the interval that should hold the true value nine times in ten.
    ]]></help>
    <expand macro="citations"/>
</tool>
