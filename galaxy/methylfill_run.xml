<tool id="methylfill_run" name="methylfill run" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>fills missing DNA methylation values and scores epigenetic clocks</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @RUN_FORM_LINKS@
        methylfill run @INPUTS@ @RUN_FORM_ARGUMENTS@
            --outdir results
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="run_form"/>
    </inputs>
    <outputs>
        <expand macro="matrix_output" title="Filled matrix" file="results/betas.h5ad"/>
        <data name="table" format="tabular.gz" from_work_dir="results/betas.tsv.gz" label="Filled table (${tool.name} on ${on_string})">
            <filter>writing['tsv']</filter>
        </data>
        <expand macro="clocks_output" file="results/clocks.tsv"/>
        <expand macro="ages_output" folder="results"/>
        <expand macro="report_outputs" folder="results/"/>
        <expand macro="tables_output" name="quality" folder="results/qc" title="Quality tables"/>
        <expand macro="model_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <expand macro="test_cohort"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <expand macro="test_matrix" layers="layers/source,layers/error">
                <metadata name="obs_size" value="12"/>
                <metadata name="var_size" value="300"/>
            </expand>
            <output name="table" ftype="tabular.gz" decompress="true">
                <assert_contents>
                    <has_n_lines n="301"/>
                    <has_n_columns n="13"/>
                    <not_has_text text="NA"/>
                </assert_contents>
            </output>
            <output name="scores" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="sim01\thannum\t\d+\.\d+\tyears\t.*"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="tabular">
                <assert_contents>
                    <has_text text="boost"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="sim01"/>
                </assert_contents>
            </output>
            <output_collection name="ages" type="list" count="2"/>
            <output_collection name="quality" type="list">
                <element name="gaps" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="block\t[1-9]\d*"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- One sample, with its own reference, two clocks and no table -->
        <test expect_num_outputs="5">
            <param name="inputs" value="one_sample.csv" ftype="csv"/>
            <param name="annotation" value="annotation.tsv" ftype="tabular"/>
            <conditional name="reference_choice">
                <param name="reference" value="file"/>
                <param name="reference_file" value="filled.h5ad" ftype="h5ad"/>
            </conditional>
            <conditional name="clocks_choice">
                <param name="clocks" value="some"/>
                <param name="clocks_some" value="hannum,phenoage"/>
            </conditional>
            <section name="writing">
                <param name="tsv" value="false"/>
            </section>
            <output name="scores">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_line_matching expression="sim01\thannum\t\d+\.\d+\t.*"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--reference 'reference.h5ad'"/>
            </assert_command>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="percent.tsv" ftype="tabular"/>
            <expand macro="test_stderr" text="--values"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

This is the tool to start with. It checks your DNA methylation data, fills the missing values, says how far each filled
value can be trusted, and scores epigenetic clocks. It works on one sample or thousands, from one platform or several.
The defaults suit most data: choose your files, add a sample sheet if you have one, and run it.

The built-in reference is human blood. For one sample of another tissue, make a reference of that tissue with
**methylfill reference build**.

The default method, *boost*, is methylfill's own. The papers below describe the ``osmi`` and ``morel`` methods; the
summary names the method that ran, so that you cite the right one.

**Results**

- *Report*: start here. It shows what was missing, how well it could be filled, and the clock scores.
- *Summary and warnings*: read the warnings before you use the results.
- *Clock scores*: a row for each sample and clock. ``lower`` and ``upper`` show how far the filled CpGs could move the score.
- *Age acceleration and accuracy*: the scores against the ages in your sample sheet, if it has them.
- *Filled table*: a row for each CpG and a column for each sample.
- *Filled matrix*: the same values as h5ad, with the source and standard error of each. Measured values are never changed.
- *Quality tables*: the gaps in each sample and CpG, and the platforms that were found.

@HELP_REPORT@

@HELP_INPUTS@
    ]]></help>
    <expand macro="citations"/>
</tool>
