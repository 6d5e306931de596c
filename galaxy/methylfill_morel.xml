<tool id="methylfill_morel" name="methylfill morel" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>fills CpGs that a whole platform lacks</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @MOREL_FORM_LINKS@
        methylfill morel @INPUTS@ @MOREL_FORM_ARGUMENTS@
            --output betas.h5ad
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data" help="The result of an earlier methylfill tool, or any data that 'methylfill import' reads."/>
        <expand macro="morel_form"/>
    </inputs>
    <outputs>
        <expand macro="matrix_output" title="Block gaps filled"/>
        <expand macro="model_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_cohort"/>
            <expand macro="test_matrix"/>
            <expand macro="test_stderr" text="morel-rf"/>
        </test>
        <test expect_num_outputs="2">
            <expand macro="test_cohort"/>
            <conditional name="method_choice">
                <param name="method" value="morel-dnn"/>
                <param name="epochs" value="2"/>
                <param name="save_model" value="true"/>
            </conditional>
            <section name="filling">
                <conditional name="sporadic_method_choice">
                    <param name="sporadic_method" value="svd"/>
                    <param name="rank" value="2"/>
                </conditional>
            </section>
            <output name="networks" ftype="npz">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="morel-dnn"/>
                <has_text text="svd"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

When you merge platforms, such as 450K and EPIC, each lacks CpGs that the other has. This tool predicts those CpGs from
the samples that do have them. It first fills any sporadic gaps that are still open.

The default method is the published MOREL random forest (Ma et al. 2026). *boost*, which **methylfill run** uses, is
usually more accurate; **methylfill evaluate** compares them on your own data.

@HELP_MATRIX@

@HELP_GAPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
