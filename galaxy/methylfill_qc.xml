<tool id="methylfill_qc" name="methylfill qc" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>counts the gaps, and finds platforms and failed samples</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @QC_FORM_LINKS@
        methylfill qc @INPUTS@ @QC_FORM_ARGUMENTS@
            --output qc &&
        mv qc/samples.tsv qc/warnings.tsv .
    ]]></command>
    <expand macro="names"/>
    <inputs>
        <expand macro="data" help="The result of an earlier methylfill tool, or any data that 'methylfill import' reads."/>
        <expand macro="qc_form"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="sheet" file="samples.tsv" title="Sample sheet with platforms"/>
        <expand macro="table_output" name="warnings" file="warnings.tsv" title="Quality warnings"/>
        <expand macro="tables_output" name="quality" folder="qc" title="Quality tables"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <expand macro="test_cohort"/>
            <output name="sheet" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="13"/>
                    <has_text text="platform"/>
                </assert_contents>
            </output>
            <output_collection name="quality" type="list">
                <element name="groups" ftype="tabular">
                    <assert_contents>
                        <has_n_lines n="3"/>
                    </assert_contents>
                </element>
                <element name="cpg_qc" ftype="tabular.gz" decompress="true">
                    <assert_contents>
                        <has_n_lines n="301"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Describes what is missing, without changing the data. It groups samples by the CpGs that they have, which shows their
platforms, counts each kind of gap, and warns of failed samples and of a sample sheet that disagrees with the data.

**Results**

- *Quality warnings*: read these first.
- *Sample sheet with platforms*: give it to the filling tools as their sample sheet. You may correct it first.
- *Quality tables*: the gaps by kind, by sample and by CpG, and what the platforms have in common.

For the same in pictures, use **methylfill report**.

@HELP_GAPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
