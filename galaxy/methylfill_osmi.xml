<tool id="methylfill_osmi" name="methylfill osmi" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>fills the remaining gaps from neighbouring CpGs</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @OSMI_FORM_LINKS@
        methylfill osmi @INPUTS@ @OSMI_FORM_ARGUMENTS@
            --output betas.h5ad
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data" help="The result of an earlier methylfill tool, or any data that 'methylfill import' reads."/>
        <expand macro="osmi_form"/>
    </inputs>
    <outputs>
        <expand macro="matrix_output" title="All gaps filled"/>
        <expand macro="model_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="inputs" value="one_sample.csv" ftype="csv"/>
            <param name="annotation" value="annotation.tsv" ftype="tabular"/>
            <expand macro="test_matrix">
                <metadata name="obs_size" value="1"/>
            </expand>
            <expand macro="test_stderr" text="osmi"/>
        </test>
        <!-- A method that needs other samples, on one sample -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="one_sample.csv" ftype="csv"/>
            <conditional name="method_choice">
                <param name="method" value="knn"/>
            </conditional>
            <expand macro="test_stderr" text="knn"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fills every gap that is still open. It needs no other samples, so it works on a single one.

The default method is the published OSMI (Kemda Ngueda et al. 2025): a missing CpG takes the value of the nearest
measured one, so it needs CpG positions. *boost*, which **methylfill run** uses, also draws on a reference and is
usually much more accurate; **methylfill evaluate** compares them on your own data.

@HELP_MATRIX@

@HELP_GAPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
