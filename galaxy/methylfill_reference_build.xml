<tool id="methylfill_reference_build" name="methylfill reference build" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>makes a reference panel from your own cohort</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @REFERENCE_BUILD_FORM_LINKS@
        methylfill reference build @INPUTS@ @REFERENCE_BUILD_FORM_ARGUMENTS@
            --output panel.h5ad
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="reference_build_form"/>
    </inputs>
    <outputs>
        <expand macro="matrix_output" title="Reference panel" file="panel.h5ad"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_cohort"/>
            <param name="donors" value="5"/>
            <expand macro="test_matrix" layers="uns/methylfill">
                <metadata name="obs_size" value="5"/>
            </expand>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A lone sample has no cohort to learn from, so methylfill compares it with a reference. The built-in one is human blood.
This tool makes a reference from samples of your own tissue or species.

**The result** is a panel. In the other tools, set *Reference samples* to *A panel or matrix from my history* and choose
it. It holds the methylation values of individual samples, so share it only as you would share the cohort.

@HELP_INPUTS@
    ]]></help>
    <expand macro="citations"/>
</tool>
