<tool id="methylfill_report" name="methylfill report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <description>describes a matrix, its gaps and how they were filled</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="program"/>
    <command><![CDATA[
        @PREPARE@
        @REPORT_FORM_LINKS@
        @METHYLFILL@ report @INPUTS@ @REPORT_FORM_ARGUMENTS@
            --output results/report.html
    ]]></command>
    <expand macro="names" links="@REPORT_FORM_LINKS@"/>
    <inputs>
        <expand macro="data"/>
        <expand macro="report_form"/>
    </inputs>
    <outputs>
        <data name="report" format="html" from_work_dir="results/report.html" label="Report (${tool.name} on ${on_string})"/>
        <data name="summary" format="tsv" from_work_dir="summary.tsv" label="Summary and warnings (${tool.name} on ${on_string})"/>
    </outputs>
    <tests>
        <expand macro="report_tests"/>
    </tests>
    <help>@REPORT_HELP@</help>
    <expand macro="citations"/>
</tool>
