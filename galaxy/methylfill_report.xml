<tool id="methylfill_report" name="methylfill report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>describes a matrix, its gaps and how they were filled</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @REPORT_FORM_LINKS@
        methylfill report @INPUTS@ @REPORT_FORM_ARGUMENTS@
            --output report.html --save-summary summary.tsv
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data" help="The result of an earlier methylfill tool, or any data that 'methylfill import' reads."/>
        <expand macro="report_form"/>
    </inputs>
    <outputs>
        <expand macro="report_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="inputs" value="filled.h5ad" ftype="h5ad"/>
            <param name="clock_scores" value="clocks.tsv" ftype="tabular"/>
            <output name="summary" ftype="tabular">
                <assert_contents>
                    <has_text text="boost"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="hannum"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Writes one page about your data: what is missing and where, which platforms were found, and any warnings. For a filled
matrix it adds the methods that ran and how accurate they were on values hidden from them, and the clock scores if you
give them.

@HELP_REPORT@
    ]]></help>
    <expand macro="citations"/>
</tool>
