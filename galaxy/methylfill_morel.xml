<tool id="methylfill_morel" name="methylfill morel" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>fills CpGs that a whole platform lacks</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @MOREL_FORM_LINKS@
        @METHYLFILL@ morel @INPUTS@ @MOREL_FORM_ARGUMENTS@
            --output results/betas.h5ad
    ]]></command>
    <expand macro="names" links="@MOREL_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="morel_form"/>
    </inputs>
    <outputs>
        <data name="matrix" format="h5ad" from_work_dir="results/betas.h5ad" label="Block gaps filled (${tool.name} on ${on_string})"/>
        <data name="networks" format="npz" from_work_dir="model.npz" label="Trained networks (${tool.name} on ${on_string})">
            <filter>method_choice.get('save_model')</filter>
        </data>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="morel_tests"/>
    </tests>
    <help>@MOREL_HELP@</help>
    <expand macro="citations"/>
</tool>
