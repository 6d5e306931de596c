<tool id="methylfill_clocks" name="methylfill clocks" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>scores epigenetic clocks</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @CLOCKS_FORM_LINKS@
        @METHYLFILL@ clocks @INPUTS@ @CLOCKS_FORM_ARGUMENTS@
            --output results/clocks.tsv --ages results
    ]]></command>
    <expand macro="names" links="@CLOCKS_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="clocks_form"/>
    </inputs>
    <outputs>
        <collection name="ages" type="list" label="Age acceleration and accuracy (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;age_.+)\.tsv$" directory="results" format="tsv"/>
            <discover_datasets pattern="(?P&lt;designation&gt;age_.+)\.tsv\.gz$" directory="results" format="tabular.gz"/>
            <filter>samples</filter>
        </collection>
        <data name="networks" format="npz" from_work_dir="model.npz" label="Trained networks (${tool.name} on ${on_string})">
            <filter>filling['method_choice'].get('save_model')</filter>
        </data>
        <collection name="further" type="list" label="Further tables (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv$" directory="further" format="tsv"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv\.gz$" directory="further" format="tabular.gz"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.npz$" directory="further" format="npz"/>
        </collection>
        <data name="scores" format="tsv" from_work_dir="results/clocks.tsv" label="Clock scores (${tool.name} on ${on_string})"/>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="clocks_tests"/>
    </tests>
    <help>@CLOCKS_HELP@</help>
    <expand macro="citations"/>
</tool>
