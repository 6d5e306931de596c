<tool id="methylfill_clocks" name="methylfill clocks" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>scores epigenetic clocks</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @CLOCKS_FORM_LINKS@
        mkdir ages &&
        methylfill clocks @INPUTS@ @CLOCKS_FORM_ARGUMENTS@
            --output clocks.tsv --ages ages
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data" help="The result of an earlier methylfill tool, or any data that 'methylfill import' reads."/>
        <expand macro="clocks_form"/>
    </inputs>
    <outputs>
        <expand macro="clocks_output" file="clocks.tsv"/>
        <expand macro="ages_output" folder="ages"/>
        <expand macro="model_output" choice="filling['method_choice']"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="inputs" value="filled.h5ad" ftype="h5ad"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <conditional name="clocks_choice">
                <param name="clocks" value="some"/>
                <param name="clocks_some" value="hannum"/>
            </conditional>
            <output name="scores" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="13"/>
                    <has_line_matching expression="sim12\thannum\t\d+\.\d+\tyears\t.*"/>
                </assert_contents>
            </output>
            <output_collection name="ages" type="list" count="2"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

An epigenetic clock estimates age, or the pace of ageing, from the methylation of a fixed set of CpGs. This tool scores
published clocks, or your own. A clock's CpG that your data lack is filled, never counted as zero.

**Results**

- *Clock scores* has a row for each sample and clock. ``lower`` and ``upper`` show how far the filled CpGs could move
  the score; they do not cover the clock's own error. Where too few of a clock's CpGs were measured, there is no score,
  and ``note`` says why.
- *Age acceleration and accuracy* compares the scores with the ages in your sample sheet. It is empty if there are none.

Each clock was made for particular tissues, and some need a licence for commercial use: choose *Let me choose* to see
both. Please cite the clocks that you use; the report lists their papers.
    ]]></help>
    <expand macro="citations"/>
</tool>
