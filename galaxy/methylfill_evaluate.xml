<tool id="methylfill_evaluate" name="methylfill evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>ranks filling methods on your own data</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @EVALUATE_FORM_LINKS@
        methylfill evaluate @INPUTS@ @EVALUATE_FORM_ARGUMENTS@
            --outdir tables
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="evaluate_form"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="breakdown" file="tables/breakdown.tsv" title="Errors by kind of CpG"/>
        <expand macro="table_output" name="components" file="tables/components.tsv" title="Principal components"/>
        <expand macro="table_output" name="clock_shifts" file="tables/clocks.tsv" title="Changes in clock scores"/>
        <expand macro="table_output" name="ranking" file="tables/ranking.tsv" title="Ranking of methods"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <expand macro="test_cohort"/>
            <param name="methods" value="boost,mean"/>
            <param name="protocols" value="random"/>
            <output name="ranking" ftype="tabular">
                <assert_contents>
                    <has_text text="rmse"/>
                    <has_text text="boost"/>
                    <has_text text="mean"/>
                    <not_has_text text="knn"/>
                </assert_contents>
            </output>
        </test>
        <!-- The column's name arrives as it was typed, and the sheet lacks it -->
        <test expect_failure="true" expect_exit_code="1">
            <expand macro="test_cohort"/>
            <section name="evaluating">
                <param name="compare_column" value="donor's âge $HOME"/>
            </section>
            <expand macro="test_stderr" text="donor's âge $HOME"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Shows which filling method suits your data. It hides some of your measured values, lets each method restore them, and
compares the answers with the truth.

**Results**

- *Ranking of methods*: start here. ``mae`` is the mean error in beta values, so lower is better: 0.05 is five
  percentage points of methylation.
- *Errors by kind of CpG*: the same errors, split up, for example by CpG island or open sea.
- *Principal components*: whether filling moves the samples relative to each other.
- *Changes in clock scores*: how much filling changes each clock.

@HELP_INPUTS@
    ]]></help>
    <expand macro="citations"/>
</tool>
