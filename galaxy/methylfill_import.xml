<tool id="methylfill_import" name="methylfill import" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>reads methylation files into one matrix</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @IMPORT_FORM_LINKS@
        methylfill import @INPUTS@ @IMPORT_FORM_ARGUMENTS@
            --output betas.h5ad
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="import_form"/>
    </inputs>
    <outputs>
        <expand macro="matrix_output" title="Imported matrix"/>
    </outputs>
    <tests>
        <!-- Sequencing calls, a file for each sample -->
        <test expect_num_outputs="1">
            <param name="inputs" value="left.cov,right.cov" ftype="tabular"/>
            <section name="reading">
                <param name="min_depth" value="10"/>
            </section>
            <expand macro="test_matrix">
                <metadata name="obs_size" value="2"/>
                <metadata name="var_size" value="40"/>
            </expand>
        </test>
        <test expect_num_outputs="1">
            <param name="inputs" value="percent.tsv" ftype="tabular"/>
            <conditional name="target_choice">
                <param name="target" value="file"/>
                <param name="target_file" value="annotation.tsv" ftype="tabular"/>
            </conditional>
            <section name="reading">
                <param name="values" value="percent"/>
            </section>
            <expand macro="test_matrix">
                <metadata name="var_size" value="300"/>
            </expand>
        </test>
        <!-- The sheet lists samples that the data lack -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="platform1.tsv" ftype="tabular"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <expand macro="test_stderr" text="--ignore-extra-samples"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Reads your methylation files and joins them into one matrix, in the h5ad format that the other methylfill tools take.
Nothing is filled. This is the first step when you run the stages one by one; **methylfill run** does them all.

@HELP_INPUTS@
    ]]></help>
    <expand macro="citations"/>
</tool>
