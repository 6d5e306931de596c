<macros>
    <import>options.xml</import>
    <import>help.xml</import>
    <import>tests.xml</import>

    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <token name="@TABLE_FORMATS@">tabular,tabular.gz,tsv,csv,txt,gz,xlsx,parquet</token>
    <token name="@MATRIX_FORMATS@">h5ad,@TABLE_FORMATS@,idat,rds,rdata,tar,tar.gz</token>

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

    <!-- Inputs go by number on the command line. Their names, which are the user's text, go in a config file.
         A form's LINKS call $link for each dataset: the command then links it, and the config file names it. -->
    <token name="@PREPARE@"><![CDATA[
        #import shlex
        #def link($dataset, $name)
            ln -s '$dataset' '${name}.${dataset.ext}' &&
            ## A filled table keeps the marks of its filled cells among its extra files.
            #if $dataset.ext.startswith('tabular')
                ln -s '${dataset.extra_files_path}/marks.npz' '${name}.${dataset.ext}.marks.npz' &&
            #end if
        #end def
        export METHYLFILL_OFFLINE="\${METHYLFILL_OFFLINE:-1}" &&
        mkdir results &&
        #for $number, $dataset in enumerate($inputs, 1)
            $link($dataset, 'input%d' % $number)
        #end for
    ]]></token>
    <token name="@METHYLFILL@">methylfill_galaxy.py '$__tool_directory__/forms.json'</token>
    <token name="@INPUTS@"><![CDATA[
        #for $number, $dataset in enumerate($inputs, 1)
            'input${number}.${dataset.ext}'
        #end for
        --names '$names'
        --threads "\${GALAXY_SLOTS:-1}"
    ]]></token>
    <xml name="names" tokens="links">
        <configfiles>
            <configfile name="names"><![CDATA[
#import json
#set global $titles = {}
#def link($dataset, $name)
    ## Outside a collection the identifier is the dataset's name, in which Galaxy has replaced quotes and the like.
    #set $title = $dataset.unsanitized.name if $dataset.element_identifier == $dataset.name else $dataset.element_identifier
    #silent $titles.update({'%s.%s' % ($name, $dataset.ext): $title})
#end def
#for $number, $dataset in enumerate($inputs, 1)
    $link($dataset, 'input%d' % $number)
#end for
@LINKS@
#echo json.dumps($titles)
            ]]></configfile>
        </configfiles>
    </xml>

    <xml name="data">
        <!-- In a required field Galaxy preselects the newest text of any kind: a sample sheet, a report or a table of results.
             No datatype and no filter that its lint allows tells those from data. So the field is optional, and `min` asks for a choice. -->
        <param name="inputs" type="data" format="@MATRIX_FORMATS@" multiple="true" optional="true" min="1" label="Methylation data" help="Choose your beta values, or the Filled matrix of an earlier tool. Several datasets are merged. For a collection, such as IDATs, press the folder button first.">
            <validator type="expression" message="Choose the Filled matrix or your own data. A report or a table of results holds no methylation values.">not (value.ext in ('html', 'tsv') and '(methylfill' in value.name)</validator>
        </param>
    </xml>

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
