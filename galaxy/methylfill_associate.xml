<tool id="methylfill_associate" name="methylfill associate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>tests each CpG against a trait</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @ASSOCIATE_FORM_LINKS@
        @METHYLFILL@ associate @INPUTS@ @ASSOCIATE_FORM_ARGUMENTS@
            --output results/cpg_tests.tsv
    ]]></command>
    <expand macro="names" links="@ASSOCIATE_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="associate_form"/>
    </inputs>
    <outputs>
        <data name="cpg_tests" format="tsv" from_work_dir="results/cpg_tests.tsv" label="Tests of CpGs (${tool.name} on ${on_string})"/>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="associate_tests"/>
    </tests>
    <help>@ASSOCIATE_HELP@</help>
    <expand macro="citations"/>
</tool>
