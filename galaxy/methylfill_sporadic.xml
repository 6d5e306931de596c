<tool id="methylfill_sporadic" name="methylfill sporadic" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>fills values that failed in single samples</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @SPORADIC_FORM_LINKS@
        methylfill sporadic @INPUTS@ @SPORADIC_FORM_ARGUMENTS@
            --output betas.h5ad
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data" help="The result of an earlier methylfill tool, or any data that 'methylfill import' reads."/>
        <expand macro="sporadic_form"/>
    </inputs>
    <outputs>
        <expand macro="matrix_output" title="Sporadic gaps filled"/>
        <expand macro="model_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_cohort"/>
            <conditional name="method_choice">
                <param name="method" value="knn"/>
                <param name="neighbours" value="3"/>
            </conditional>
            <expand macro="test_matrix"/>
            <assert_command>
                <has_text text="--neighbours '3'"/>
            </assert_command>
            <expand macro="test_stderr" text="knn"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fills the scattered gaps: CpGs that a sample's platform has, but that failed in that sample. The default method,
*boost*, learns from the other samples and from the sample's own nearby CpGs. Other gaps stay open.

@HELP_MATRIX@

@HELP_GAPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
