<tool id="methylfill_sporadic" name="methylfill sporadic" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>fills values that failed in single samples</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @SPORADIC_FORM_LINKS@
        @METHYLFILL@ sporadic @INPUTS@ @SPORADIC_FORM_ARGUMENTS@
            --output results/betas.h5ad
    ]]></command>
    <expand macro="names" links="@SPORADIC_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="sporadic_form"/>
    </inputs>
    <outputs>
        <data name="matrix" format="h5ad" from_work_dir="results/betas.h5ad" label="Sporadic gaps filled (${tool.name} on ${on_string})"/>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="sporadic_tests"/>
    </tests>
    <help>@SPORADIC_HELP@</help>
    <expand macro="citations"/>
</tool>
