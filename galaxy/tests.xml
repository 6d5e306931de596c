<macros>
    <!-- The tests of each tool. -->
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

    <xml name="annotate_tests">
        <test expect_num_outputs="2">
            <expand macro="test_cohort"/>
            <output name="cpgs" ftype="tsv">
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
            <expand macro="test_stderr" text="“samples.tsv”"/>
        </test>
    </xml>

    <xml name="associate_tests">
        <test expect_num_outputs="2">
            <expand macro="test_cohort"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <param name="trait" value="age"/>
            <output name="cpg_tests" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="301"/>
                    <has_line_matching expression="probe_id\teffect\tse\tp\tq\t.*"/>
                </assert_contents>
            </output>
        </test>
    </xml>

    <xml name="cells_tests">
        <!-- Two of the samples stand in for cell types, so each is found to be itself -->
        <test expect_num_outputs="2">
            <param name="inputs" value="platform1.tsv" ftype="tabular"/>
            <conditional name="cell_reference_choice">
                <param name="cell_reference" value="file"/>
                <param name="cell_reference_file" value="cell_types.tsv" ftype="tabular"/>
            </conditional>
            <output name="cells" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="13"/>
                    <has_line_matching expression="sim01\tfirst\t(1|0\.99)[.\d]*\t.*"/>
                </assert_contents>
            </output>
        </test>
    </xml>

    <xml name="clocks_tests">
        <test expect_num_outputs="4">
            <param name="inputs" value="filled.h5ad" ftype="h5ad"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <conditional name="clocks_choice">
                <param name="clocks" value="some"/>
                <param name="clocks_some" value="hannum"/>
            </conditional>
            <output name="scores" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="13"/>
                    <has_line_matching expression="sim12\thannum\t\d+\.\d+\tyears\t.*"/>
                </assert_contents>
            </output>
            <output_collection name="ages" type="list" count="2"/>
        </test>
    </xml>

    <xml name="evaluate_tests">
        <test expect_num_outputs="6">
            <expand macro="test_cohort"/>
            <param name="methods" value="boost,mean"/>
            <param name="protocols" value="random"/>
            <output name="ranking" ftype="tsv">
                <assert_contents>
                    <has_text text="rmse"/>
                    <has_text text="boost"/>
                    <has_text text="mean"/>
                    <not_has_text text="knn"/>
                </assert_contents>
            </output>
        </test>
        <!-- The column's name arrives as it was typed, and the sheet lacks it -->
        <test expect_failure="true" expect_exit_code="1">
            <expand macro="test_cohort"/>
            <section name="evaluating">
                <param name="compare_column" value="donor's âge $HOME"/>
            </section>
            <expand macro="test_stderr" text="donor's âge $HOME"/>
        </test>
    </xml>

    <xml name="export_tests">
        <test expect_num_outputs="1">
            <param name="inputs" value="filled.h5ad" ftype="h5ad"/>
            <param name="layer" value="source"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="301"/>
                    <has_n_columns n="13"/>
                    <has_text text="measured"/>
                </assert_contents>
            </output>
        </test>
    </xml>

    <xml name="import_tests">
        <!-- Sequencing calls, a file for each sample -->
        <test expect_num_outputs="2">
            <param name="inputs" value="left.cov,right.cov" ftype="tabular"/>
            <section name="reading">
                <param name="min_depth" value="10"/>
            </section>
            <expand macro="test_matrix">
                <metadata name="obs_size" value="2"/>
                <metadata name="var_size" value="40"/>
            </expand>
        </test>
        <test expect_num_outputs="2">
            <param name="inputs" value="percent.tsv" ftype="tabular"/>
            <conditional name="target_choice">
                <param name="target" value="file"/>
                <param name="target_file" value="annotation.tsv" ftype="tabular"/>
            </conditional>
            <section name="reading">
                <param name="values" value="percent"/>
            </section>
            <expand macro="test_matrix">
                <metadata name="var_size" value="300"/>
            </expand>
        </test>
        <!-- The sheet lists samples that the data lack -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="platform1.tsv" ftype="tabular"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <expand macro="test_stderr" text="switch on “The sheet may list other samples too”"/>
        </test>
    </xml>

    <xml name="morel_tests">
        <test expect_num_outputs="2">
            <expand macro="test_cohort"/>
            <expand macro="test_matrix"/>
            <expand macro="test_stderr" text="morel-rf"/>
        </test>
        <test expect_num_outputs="3">
            <expand macro="test_cohort"/>
            <conditional name="method_choice">
                <param name="method" value="morel-dnn"/>
                <param name="epochs" value="2"/>
                <param name="save_model" value="true"/>
            </conditional>
            <section name="filling">
                <conditional name="sporadic_method_choice">
                    <param name="sporadic_method" value="svd"/>
                    <param name="rank" value="2"/>
                </conditional>
            </section>
            <output name="networks" ftype="npz">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
            <assert_stderr>
                <has_text text="morel-dnn"/>
                <has_text text="svd"/>
            </assert_stderr>
        </test>
    </xml>

    <xml name="osmi_tests">
        <test expect_num_outputs="2">
            <param name="inputs" value="one_sample.csv" ftype="csv"/>
            <param name="annotation" value="annotation.tsv" ftype="tabular"/>
            <expand macro="test_matrix">
                <metadata name="obs_size" value="1"/>
            </expand>
            <expand macro="test_stderr" text="osmi"/>
        </test>
        <!-- A method that needs other samples, on one sample -->
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="one_sample.csv" ftype="csv"/>
            <conditional name="method_choice">
                <param name="method" value="knn"/>
            </conditional>
            <expand macro="test_stderr" text="knn"/>
        </test>
    </xml>

    <xml name="qc_tests">
        <test expect_num_outputs="5">
            <expand macro="test_cohort"/>
            <output name="sheet" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="13"/>
                    <has_text text="platform"/>
                </assert_contents>
            </output>
            <output_collection name="quality" type="list">
                <element name="groups" ftype="tsv">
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
    </xml>

    <xml name="reference_build_tests">
        <test expect_num_outputs="2">
            <expand macro="test_cohort"/>
            <param name="donors" value="5"/>
            <expand macro="test_matrix" layers="uns/methylfill">
                <metadata name="obs_size" value="5"/>
            </expand>
        </test>
    </xml>

    <xml name="report_tests">
        <test expect_num_outputs="2">
            <param name="inputs" value="filled.h5ad" ftype="h5ad"/>
            <param name="clock_scores" value="clocks.tsv" ftype="tabular"/>
            <output name="summary" ftype="tsv">
                <assert_contents>
                    <has_text text="boost"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="hannum"/>
                </assert_contents>
            </output>
        </test>
    </xml>

    <xml name="run_tests">
        <test expect_num_outputs="8">
            <expand macro="test_cohort"/>
            <param name="samples" value="samples.tsv" ftype="tabular"/>
            <expand macro="test_matrix" layers="layers/source,layers/error">
                <metadata name="obs_size" value="12"/>
                <metadata name="var_size" value="300"/>
            </expand>
            <output name="table" ftype="tabular.gz" decompress="true">
                <assert_contents>
                    <has_n_lines n="301"/>
                    <has_n_columns n="13"/>
                    <not_has_text text="NA"/>
                </assert_contents>
            </output>
            <output name="scores" ftype="tsv">
                <assert_contents>
                    <has_line_matching expression="sim01\thannum\t\d+\.\d+\tyears\t.*"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="tsv">
                <assert_contents>
                    <has_text text="with boost"/>
                    <has_text text="hannum: "/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="sim01"/>
                </assert_contents>
            </output>
            <output_collection name="ages" type="list" count="2"/>
            <output_collection name="quality" type="list">
                <element name="gaps" ftype="tsv">
                    <assert_contents>
                        <has_line_matching expression="block\t[1-9]\d*"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <!-- One sample, with its own reference, two clocks and no table -->
        <test expect_num_outputs="6">
            <param name="inputs" value="one_sample.csv" ftype="csv"/>
            <param name="annotation" value="annotation.tsv" ftype="tabular"/>
            <conditional name="reference_choice">
                <param name="reference" value="file"/>
                <param name="reference_file" value="filled.h5ad" ftype="h5ad"/>
            </conditional>
            <conditional name="clocks_choice">
                <param name="clocks" value="some"/>
                <param name="clocks_some" value="hannum,phenoage"/>
            </conditional>
            <section name="writing">
                <param name="tsv" value="false"/>
            </section>
            <output name="scores">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_line_matching expression="sim01\thannum\t\d+\.\d+\t.*"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--reference 'reference.h5ad'"/>
            </assert_command>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="inputs" value="percent.tsv" ftype="tabular"/>
            <expand macro="test_stderr" text="set “The matrix holds” to “Percentages, 0 to 100”"/>
        </test>
    </xml>

    <xml name="sporadic_tests">
        <test expect_num_outputs="2">
            <expand macro="test_cohort"/>
            <conditional name="method_choice">
                <param name="method" value="knn"/>
                <param name="neighbours" value="3"/>
            </conditional>
            <expand macro="test_matrix"/>
            <assert_command>
                <has_text text="--neighbours '3'"/>
            </assert_command>
            <expand macro="test_stderr" text="knn"/>
        </test>
    </xml>
</macros>
