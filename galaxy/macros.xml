<macros>
    <import>options.xml</import>

    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <token name="@TABLE_FORMATS@">tabular,tabular.gz,tsv,csv,txt,gz,xlsx,parquet</token>
    <token name="@MATRIX_FORMATS@">h5ad,@TABLE_FORMATS@</token>

    <xml name="program">
        <edam_topics>
            <edam_topic>topic_3295</edam_topic>
        </edam_topics>
        <!-- No conda package is named: none is published, so a stranger could supply it. -->
        <requirements>
            <container type="docker">methylfill.localhost/methylfill:@TOOL_VERSION@</container>
        </requirements>
        <stdio>
            <exit_code range="137" level="fatal_oom"/>
            <regex match="MemoryError" source="stderr" level="fatal_oom"/>
            <exit_code range="1:" level="fatal"/>
        </stdio>
        <version_command>methylfill --version</version_command>
    </xml>

    <!-- Inputs go by number on the command line. Their names, which are the user's text, go in a config file. -->
    <token name="@PREPARE@"><![CDATA[
        #import shlex
        export METHYLFILL_OFFLINE="\${METHYLFILL_OFFLINE:-1}" &&
        #for $number, $dataset in enumerate($inputs, 1)
            ln -s '$dataset' 'input${number}.${dataset.ext}' &&
        #end for
    ]]></token>
    <token name="@INPUTS@"><![CDATA[
        #for $number, $dataset in enumerate($inputs, 1)
            'input${number}.${dataset.ext}'
        #end for
        --names '$names'
        --threads "\${GALAXY_SLOTS:-1}"
    ]]></token>
    <xml name="names">
        <configfiles>
            <configfile name="names"><![CDATA[
#import json
#set $given = {}
#for $number, $dataset in enumerate($inputs, 1)
    ## Outside a collection the identifier is the dataset's name, in which Galaxy has replaced quotes and the like.
    #set $title = $dataset.unsanitized.name if $dataset.element_identifier == $dataset.name else $dataset.element_identifier
    #silent $given.update({'input%d.%s' % ($number, $dataset.ext): $title})
#end for
#echo json.dumps($given)
            ]]></configfile>
        </configfiles>
    </xml>
    <xml name="data" token_label="Methylation data" token_help="One or more matrices of beta values, or a collection with one file for each sample. They are merged.">
        <param name="inputs" type="data" format="@MATRIX_FORMATS@" multiple="true" label="@LABEL@" help="@HELP@"/>
    </xml>

    <xml name="matrix_output" tokens="title" token_file="betas.h5ad">
        <data name="matrix" format="h5ad" from_work_dir="@FILE@" label="@TITLE@ (${tool.name} on ${on_string})"/>
    </xml>
    <xml name="table_output" tokens="name,file,title">
        <data name="@NAME@" format="tabular" from_work_dir="@FILE@" label="@TITLE@ (${tool.name} on ${on_string})">
            <yield/>
        </data>
    </xml>
    <xml name="clocks_output" tokens="file">
        <expand macro="table_output" name="scores" file="@FILE@" title="Clock scores">
            <actions>
                <action name="column_names" type="metadata" default="sample_id,clock,score,unit,lower,upper,n_cpgs,n_measured,n_imputed,note"/>
            </actions>
        </expand>
    </xml>
    <xml name="report_outputs" token_folder="">
        <expand macro="table_output" name="summary" file="@FOLDER@summary.tsv" title="Summary and warnings"/>
        <data name="report" format="html" from_work_dir="@FOLDER@report.html" label="Report (${tool.name} on ${on_string})"/>
    </xml>
    <xml name="tables_output" tokens="name,folder,title" token_start="">
        <collection name="@NAME@" type="list" label="@TITLE@ (${tool.name} on ${on_string})">
            <discover_datasets pattern="(?P&lt;designation&gt;@START@.+)\.tsv$" directory="@FOLDER@" format="tabular"/>
            <discover_datasets pattern="(?P&lt;designation&gt;@START@.+)\.tsv\.gz$" directory="@FOLDER@" format="tabular.gz"/>
            <yield/>
        </collection>
    </xml>
    <xml name="ages_output" tokens="folder">
        <expand macro="tables_output" name="ages" folder="@FOLDER@" start="age_" title="Age acceleration and accuracy">
            <filter>samples</filter>
        </expand>
    </xml>
    <xml name="model_output" token_choice="method_choice">
        <data name="networks" format="npz" from_work_dir="model.npz" label="Trained networks (${tool.name} on ${on_string})">
            <filter>@CHOICE@.get('save_model')</filter>
        </data>
    </xml>

    <xml name="test_cohort">
        <param name="inputs" value="platform1.tsv,platform2.tsv" ftype="tabular"/>
        <param name="annotation" value="annotation.tsv" ftype="tabular"/>
    </xml>
    <xml name="test_matrix" token_layers="layers/source">
        <output name="matrix" ftype="h5ad">
            <assert_contents>
                <has_h5_keys keys="X,obs/sample_id,var/probe_id,@LAYERS@"/>
            </assert_contents>
            <yield/>
        </output>
    </xml>
    <xml name="test_stderr" tokens="text">
        <assert_stderr>
            <has_text text="@TEXT@"/>
        </assert_stderr>
    </xml>

    <token name="@HELP_INPUTS@"><![CDATA[
**Data that it reads**

- A table of beta values with a row for each CpG and a column for each sample, or the other way round: tab- or
  comma-separated, Excel, Parquet or h5ad. An empty cell or ``NA`` is a missing value.
- GEO series matrices, GenomeStudio reports and GDC files.
- Sequencing calls from Bismark, MethylDackel, modkit or methylKit.

Where each file is one sample, put the files in a collection: each sample takes the name of its element. Files from
different platforms, such as 450K and EPIC, are joined on the CpG. IDAT files must first be turned into beta values,
with sesame or minfi. Your data do not leave this server.
    ]]></token>
    <token name="@HELP_GAPS@"><![CDATA[
**Three kinds of gap**

========= ====================================================== ===================
Kind      Meaning                                                Tool that fills it
========= ====================================================== ===================
sporadic  A probe failed in this sample, but works in others     methylfill sporadic
block     This sample's platform lacks a CpG that another has    methylfill morel
unshared  No sample has the CpG, as with every gap of one sample methylfill osmi
========= ====================================================== ===================

**methylfill run** fills all three in one go.
    ]]></token>
    <token name="@HELP_MATRIX@"><![CDATA[
**The result** is an h5ad file, which the other methylfill tools take. It holds the beta values, says for each whether
it was measured or filled, and gives the standard error of each filled value. Measured values are never changed.
**methylfill export** turns it into a table.
    ]]></token>
    <token name="@HELP_REPORT@"><![CDATA[
If the report looks like unformatted text, this server does not display HTML from this tool: download it and open it in
your browser. *Summary and warnings* has the main points as a table.
    ]]></token>

    <xml name="citations">
        <citations>
            <citation type="bibtex">@article{osmi,
  author = {Kemda Ngueda, Christelle and Palm, Julia and Remo, Flavia and Scherag, André and Leistritz, Lutz},
  title = {One-sample missing DNA-methylation value imputation},
  journal = {BMC Bioinformatics},
  year = {2025},
  url = {https://pmc.ncbi.nlm.nih.gov/articles/PMC12126866/}
}</citation>
            <citation type="bibtex">@article{morel,
  author = {Ma, Tao and Nie, Jinfu and Huang, Jian and Zhang, Yong-Biao and Biernacka, Joanna M. and Wang, Liguo},
  title = {Multi-output learning for systematic missing value imputation in DNA methylation arrays},
  journal = {Bioinformatics Advances},
  year = {2026},
  doi = {10.1093/bioadv/vbag052}
}</citation>
        </citations>
    </xml>
</macros>
