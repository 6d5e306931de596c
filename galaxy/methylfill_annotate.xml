<tool id="methylfill_annotate" name="methylfill annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds the position and island of each CpG</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @ANNOTATE_FORM_LINKS@
        methylfill annotate @INPUTS@ @ANNOTATE_FORM_ARGUMENTS@
            --output cpgs.tsv
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data" help="The result of an earlier methylfill tool, or any data that 'methylfill import' reads."/>
        <expand macro="annotate_form"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="cpgs" file="cpgs.tsv" title="CpG positions"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_cohort"/>
            <output name="cpgs" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="301"/>
                    <has_line_matching expression="probe_id\tchrom\tpos.*relation"/>
                    <has_text text="Shore"/>
                </assert_contents>
            </output>
        </test>
        <!-- A table without positions -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="platform1.tsv" ftype="tabular"/>
            <param name="annotation" value="samples.tsv" ftype="tabular"/>
            <expand macro="test_stderr" text="annotation.tabular"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Looks up where each CpG of your data lies: its chromosome and position, and whether it is in a CpG island, on its shore
(within 2 kb), on its shelf (within 4 kb) or in the open sea. Nearby CpGs tend to be methylated alike, so the filling
tools do better when they know this.

**The result** is a table with a row for each CpG. Give it to the other tools as *Your own CpG positions*.

Sequencing data carry their own positions. For their islands, choose the genome build.
    ]]></help>
    <expand macro="citations"/>
</tool>
