<macros>
    <!-- Written by `make forms` from the registry of stages. Do not edit. -->
    <xml name="samples">
        <param argument="--samples" type="data" format="@TABLE_FORMATS@" optional="true" label="Sample sheet" help="A table with a sample_id column, and any of platform, age, sex and tissue. Ages let the report check the clocks."/>
    </xml>
    <token name="@SAMPLES_LINKS@">
        #if $samples
            $link($samples, 'samples')
        #end if
    </token>
    <token name="@SAMPLES_ARGUMENTS@">
        #if $samples
            --samples 'samples.${samples.ext}'
        #end if
    </token>
    <xml name="annotation_dir">
        <param argument="--annotation-dir" type="select" label="CpG positions on this server" help="Positions let a CpG's neighbours help to fill it. If only 'none' is offered, ask your administrator, or give a table below.">
            <options from_data_table="methylfill_annotation">
                <column name="value" index="0"/>
                <column name="name" index="1"/>
                <column name="path" index="2"/>
                <filter type="add_value" name="none" value="none"/>
            </options>
        </param>
    </xml>
    <token name="@ANNOTATION_DIR_ARGUMENTS@">
        #if $annotation_dir != 'none'
            --annotation-dir '$annotation_dir.fields.path'
        #end if
    </token>
    <xml name="annotation">
        <param argument="--annotation" type="data" format="@TABLE_FORMATS@" optional="true" label="Your own CpG positions" help="A table of probe_id, chrom and pos, an Illumina manifest or a BED file. Used instead of the server's."/>
    </xml>
    <token name="@ANNOTATION_LINKS@">
        #if $annotation
            $link($annotation, 'annotation')
        #end if
    </token>
    <token name="@ANNOTATION_ARGUMENTS@">
        #if $annotation
            --annotation 'annotation.${annotation.ext}'
        #end if
    </token>
    <xml name="target">
        <conditional name="target_choice">
            <param argument="--target" type="select" label="Add CpGs that the data lack" help="For example, choose EPIC to extend 450K data to all of EPIC's CpGs. A platform needs this server's positions.">
                <option value="" selected="true">No</option>
                <option value="27k">Those of the 27K array</option>
                <option value="450k">Those of the 450K array</option>
                <option value="epicv1">Those of EPIC v1</option>
                <option value="epicv2">Those of EPIC v2</option>
                <option value="msa">Those of the Methylation Screening Array</option>
                <option value="mm285">Those of the mouse array</option>
                <option value="mammal40">Those of the mammalian array</option>
                <option value="file">Those in a list from my history</option>
            </param>
            <when value=""/>
            <when value="27k"/>
            <when value="450k"/>
            <when value="epicv1"/>
            <when value="epicv2"/>
            <when value="msa"/>
            <when value="mm285"/>
            <when value="mammal40"/>
            <when value="file">
                <param name="target_file" type="data" format="@TABLE_FORMATS@" multiple="true" optional="true" min="1" max="1" label="List of CpGs" help="Probe ids or chr:pos, one on each line."/>
            </when>
        </conditional>
    </xml>
    <token name="@TARGET_LINKS@">
        #if $target_choice.target == 'file'
            $link($target_choice.target_file[0], 'target')
        #end if
    </token>
    <token name="@TARGET_ARGUMENTS@">
        #if str($target_choice.target) in ['27k', '450k', 'epicv1', 'epicv2', 'msa', 'mm285', 'mammal40']
            --target '$target_choice.target'
        #end if
        #if $target_choice.target == 'file'
            --target 'target.${target_choice.target_file[0].ext}'
        #end if
    </token>
    <xml name="ignore_strand">
        <param argument="--ignore-strand" type="boolean" truevalue="--ignore-strand" falsevalue="" checked="false" label="Ignore strand" help="Take the nearest CpG on either strand."/>
    </xml>
    <xml name="fill_value">
        <param argument="--fill-value" type="float" value="0.5" min="0" max="1" label="Fill value" help="The beta value to put in every gap."/>
    </xml>
    <xml name="axis">
        <param argument="--axis" type="select" label="Take values from" help="By default the same sample for window, and the same CpG for the other methods.">
            <option value="" selected="true">The method's default</option>
            <option value="cpg">The same CpG in other samples</option>
            <option value="sample">Other CpGs of the same sample</option>
        </param>
    </xml>
    <xml name="window_size">
        <param argument="--window-size" type="integer" value="5" min="2" max="1000000" label="Window size" help="How many values it spans, the gap included."/>
    </xml>
    <xml name="neighbours">
        <param argument="--neighbours" type="integer" min="1" max="1000" optional="true" label="Neighbours" help="How many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side for genomic-knn, and chosen from the data for the others."/>
    </xml>
    <xml name="max_distance">
        <param argument="--max-distance" type="integer" value="100" min="1" max="1000000000" label="Greatest distance" help="The farthest neighbour, in base pairs."/>
    </xml>
    <xml name="same_region">
        <param argument="--same-region" type="boolean" truevalue="--same-region" falsevalue="" checked="false" label="Same region" help="Use only neighbours in the same island, shore, shelf or open sea."/>
    </xml>
    <xml name="training_cpgs">
        <param argument="--training-cpgs" type="integer" min="20" optional="true" label="Most CpGs to train on" help="Leave this blank to let the method and the size of the data decide."/>
    </xml>
    <xml name="max_iterations">
        <param argument="--max-iterations" type="integer" min="1" optional="true" label="Most rounds" help="The most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others."/>
    </xml>
    <xml name="tolerance">
        <param argument="--tolerance" type="float" value="0.001" min="0" max="1" label="Tolerance" help="Stop when a round moves the filled values by less (RMS)."/>
    </xml>
    <xml name="rank">
        <param argument="--rank" type="integer" min="1" optional="true" label="Rank" help="The most factors to keep. Default: 32 for mf, else chosen from the data."/>
    </xml>
    <xml name="shrinkage">
        <param argument="--shrinkage" type="float" min="1e-06" max="1" optional="true" label="Shrinkage" help="The penalty, as a share of the largest singular value. Default: chosen from the data."/>
    </xml>
    <xml name="trees">
        <param argument="--trees" type="integer" min="1" max="10000" optional="true" label="Trees" help="Trees in a forest. Default: 100 for morel-rf, 20 for missforest."/>
    </xml>
    <xml name="max_depth">
        <param argument="--max-depth" type="integer" value="30" min="1" max="1000" label="Tree depth" help="The greatest depth of a tree."/>
    </xml>
    <xml name="leaf_size">
        <param argument="--leaf-size" type="integer" value="5" min="1" max="1000000" label="Leaf size" help="The fewest CpGs in a leaf."/>
    </xml>
    <xml name="svr_cost">
        <param argument="--svr-cost" type="float" value="1.0" min="1e-06" max="1000000" label="Cost" help="The cost of errors, C."/>
    </xml>
    <xml name="svr_margin">
        <param argument="--svr-margin" type="float" value="0.0" min="0" max="1" label="Margin" help="Errors below this are free (epsilon)."/>
    </xml>
    <xml name="epochs">
        <param argument="--epochs" type="integer" value="100" min="1" label="Epochs" help="The most passes over the training CpGs."/>
    </xml>
    <xml name="batch_size">
        <param argument="--batch-size" type="integer" value="256" min="1" max="100000" label="Batch size" help="CpGs in each training step."/>
    </xml>
    <xml name="save_model">
        <param argument="--save-model" type="boolean" truevalue="--save-model model.npz" falsevalue="" checked="false" label="Save the trained networks" help="They become a dataset in your history."/>
    </xml>
    <xml name="model">
        <param argument="--model" type="data" format="npz" optional="true" label="Trained networks" help="Saved by an earlier run on the same samples. They are applied without training."/>
    </xml>
    <xml name="method_settings">
        <when value="boost"/>
        <when value="osmi">
            <expand macro="ignore_strand"/>
        </when>
        <when value="osmi-island">
            <expand macro="ignore_strand"/>
        </when>
        <when value="morel-rf">
            <expand macro="training_cpgs"/>
            <expand macro="trees"/>
            <expand macro="max_depth"/>
            <expand macro="leaf_size"/>
        </when>
        <when value="morel-knn">
            <expand macro="neighbours"/>
            <expand macro="training_cpgs"/>
        </when>
        <when value="morel-svr">
            <expand macro="training_cpgs"/>
            <expand macro="svr_cost"/>
            <expand macro="svr_margin"/>
        </when>
        <when value="morel-dnn">
            <expand macro="training_cpgs"/>
            <expand macro="epochs"/>
            <expand macro="batch_size"/>
            <expand macro="save_model"/>
            <expand macro="model"/>
        </when>
        <when value="mean">
            <expand macro="axis"/>
        </when>
        <when value="median">
            <expand macro="axis"/>
        </when>
        <when value="min">
            <expand macro="axis"/>
        </when>
        <when value="max">
            <expand macro="axis"/>
        </when>
        <when value="ffill">
            <expand macro="axis"/>
        </when>
        <when value="bfill">
            <expand macro="axis"/>
        </when>
        <when value="random">
            <expand macro="axis"/>
        </when>
        <when value="constant">
            <expand macro="fill_value"/>
        </when>
        <when value="window">
            <expand macro="axis"/>
            <expand macro="window_size"/>
        </when>
        <when value="genomic-knn">
            <expand macro="neighbours"/>
            <expand macro="max_distance"/>
            <expand macro="same_region"/>
        </when>
        <when value="knn">
            <expand macro="neighbours"/>
        </when>
        <when value="fknn">
            <expand macro="neighbours"/>
        </when>
        <when value="ref-knn">
            <expand macro="neighbours"/>
        </when>
        <when value="cpg-knn">
            <expand macro="neighbours"/>
        </when>
        <when value="em">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="buck">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="iterative">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="missforest">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="trees"/>
            <expand macro="max_depth"/>
            <expand macro="leaf_size"/>
        </when>
        <when value="softimpute">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="rank"/>
            <expand macro="shrinkage"/>
        </when>
        <when value="svd">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="rank"/>
        </when>
        <when value="nnm">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="mf">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="rank"/>
            <expand macro="shrinkage"/>
        </when>
        <when value="methylimp"/>
    </xml>
    <xml name="method">
        <conditional name="method_choice">
            <param argument="--method" type="select" label="Filling method" help="boost suits every kind of gap. Another method fills the gaps that it can, and the result says what filled the rest.">
                <option value="boost" selected="true">boost: Other samples, neighbours and a reference, with error bars</option>
                <option value="osmi">osmi: The nearest measured CpG on the same chromosome and strand</option>
                <option value="osmi-island">osmi-island: As osmi, but searching the CpG's own island first</option>
                <option value="morel-rf">morel-rf: A random forest from the platforms that have the CpG</option>
                <option value="morel-knn">morel-knn: The most similar CpGs on the platforms that have the CpG</option>
                <option value="morel-svr">morel-svr: Linear support-vector regression on the platforms that have the CpG</option>
                <option value="morel-dnn">morel-dnn: A neural network from the platforms that have the CpG</option>
                <option value="mean">mean: The mean of the CpG across samples</option>
                <option value="median">median: The median of the CpG across samples</option>
                <option value="min">min: The lowest value of the CpG</option>
                <option value="max">max: The highest value of the CpG</option>
                <option value="ffill">ffill: The value in the previous sample that has one</option>
                <option value="bfill">bfill: The value in the next sample that has one</option>
                <option value="random">random: A seeded draw from the CpG's measured values</option>
                <option value="constant">constant: One fixed value</option>
                <option value="window">window: The mean of a sliding window along the genome</option>
                <option value="genomic-knn">genomic-knn: The mean of the measured CpGs close by on each side</option>
                <option value="knn">knn: The mean of the most similar samples</option>
                <option value="fknn">fknn: As knn, weighted by inverse distance</option>
                <option value="ref-knn">ref-knn: The mean of the most similar samples of a reference</option>
                <option value="cpg-knn">cpg-knn: The mean of the most similar CpGs</option>
                <option value="em">em: Expectation-maximisation for a multivariate normal over samples</option>
                <option value="buck">buck: Iterated least squares of each sample on the others</option>
                <option value="iterative">iterative: Chained Bayesian ridge regressions</option>
                <option value="missforest">missforest: Iterated random forests</option>
                <option value="softimpute">softimpute: Soft-thresholded SVD</option>
                <option value="svd">svd: Iterated SVD of a fixed rank</option>
                <option value="nnm">nnm: Nuclear-norm minimisation</option>
                <option value="mf">mf: Penalised matrix factorisation</option>
                <option value="methylimp">methylimp: Regression of the CpG's logit on all complete CpGs</option>
            </param>
            <expand macro="method_settings"/>
        </conditional>
    </xml>
    <token name="@METHOD_LINKS@">
        #if str($method_choice.method) in ['morel-dnn']
            #if $method_choice.model
                $link($method_choice.model, 'model')
            #end if
        #end if
    </token>
    <token name="@METHOD_ARGUMENTS@">
        #if str($method_choice.method)
            --method '$method_choice.method'
        #end if
        #if str($method_choice.method) in ['osmi', 'osmi-island']
            $method_choice.ignore_strand
        #end if
        #if str($method_choice.method) in ['constant']
            --fill-value '$method_choice.fill_value'
        #end if
        #if str($method_choice.method) in ['mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'window']
            #if str($method_choice.axis)
                --axis '$method_choice.axis'
            #end if
        #end if
        #if str($method_choice.method) in ['window']
            --window-size '$method_choice.window_size'
        #end if
        #if str($method_choice.method) in ['morel-knn', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn']
            #if str($method_choice.neighbours)
                --neighbours '$method_choice.neighbours'
            #end if
        #end if
        #if str($method_choice.method) in ['genomic-knn']
            --max-distance '$method_choice.max_distance'
        #end if
        #if str($method_choice.method) in ['genomic-knn']
            $method_choice.same_region
        #end if
        #if str($method_choice.method) in ['morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($method_choice.training_cpgs)
                --training-cpgs '$method_choice.training_cpgs'
            #end if
        #end if
        #if str($method_choice.method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($method_choice.max_iterations)
                --max-iterations '$method_choice.max_iterations'
            #end if
        #end if
        #if str($method_choice.method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            --tolerance '$method_choice.tolerance'
        #end if
        #if str($method_choice.method) in ['softimpute', 'svd', 'mf']
            #if str($method_choice.rank)
                --rank '$method_choice.rank'
            #end if
        #end if
        #if str($method_choice.method) in ['softimpute', 'mf']
            #if str($method_choice.shrinkage)
                --shrinkage '$method_choice.shrinkage'
            #end if
        #end if
        #if str($method_choice.method) in ['morel-rf', 'missforest']
            #if str($method_choice.trees)
                --trees '$method_choice.trees'
            #end if
        #end if
        #if str($method_choice.method) in ['morel-rf', 'missforest']
            --max-depth '$method_choice.max_depth'
        #end if
        #if str($method_choice.method) in ['morel-rf', 'missforest']
            --leaf-size '$method_choice.leaf_size'
        #end if
        #if str($method_choice.method) in ['morel-svr']
            --svr-cost '$method_choice.svr_cost'
        #end if
        #if str($method_choice.method) in ['morel-svr']
            --svr-margin '$method_choice.svr_margin'
        #end if
        #if str($method_choice.method) in ['morel-dnn']
            --epochs '$method_choice.epochs'
        #end if
        #if str($method_choice.method) in ['morel-dnn']
            --batch-size '$method_choice.batch_size'
        #end if
        #if str($method_choice.method) in ['morel-dnn']
            $method_choice.save_model
        #end if
        #if str($method_choice.method) in ['morel-dnn']
            #if $method_choice.model
                --model 'model.${method_choice.model.ext}'
            #end if
        #end if
    </token>
    <xml name="reference">
        <conditional name="reference_choice">
            <param argument="--reference" type="select" label="Reference samples" help="Used for CpGs that none of your samples has, which is every gap of a lone sample.">
                <option value="atlas" selected="true">The atlas of human tissues</option>
                <option value="blood">Human blood alone</option>
                <option value="none">None</option>
                <option value="file">A panel or matrix from my history</option>
            </param>
            <when value="atlas"/>
            <when value="blood"/>
            <when value="none"/>
            <when value="file">
                <param name="reference_file" type="data" format="@MATRIX_FORMATS@" multiple="true" optional="true" min="1" max="1" label="Reference panel or matrix" help="From 'methylfill reference build', or any matrix of the same tissue. It joins the atlas."/>
            </when>
        </conditional>
    </xml>
    <token name="@REFERENCE_LINKS@">
        #if $reference_choice.reference == 'file'
            $link($reference_choice.reference_file[0], 'reference')
        #end if
    </token>
    <token name="@REFERENCE_ARGUMENTS@">
        #if str($reference_choice.reference) in ['atlas', 'blood', 'none']
            --reference '$reference_choice.reference'
        #end if
        #if $reference_choice.reference == 'file'
            --reference 'reference.${reference_choice.reference_file[0].ext}'
        #end if
    </token>
    <xml name="clocks">
        <conditional name="clocks_choice">
            <param argument="--clocks" type="select" label="Clocks to score" help="A clock with too few measured CpGs gives a note instead of a score.">
                <option value="auto" selected="true">Those that suit the tissue and species</option>
                <option value="all">All</option>
                <option value="none">None</option>
                <option value="some">Let me choose</option>
            </param>
            <when value="auto"/>
            <when value="all"/>
            <when value="none"/>
            <when value="some">
                <param name="clocks_some" type="select" multiple="true" optional="false" label="Clocks">
                    <option value="horvath2013">horvath2013: many tissues (named in a patent or a patent application)</option>
                    <option value="horvath2018">horvath2018: skin and blood (commercial use needs a licence)</option>
                    <option value="hannum">hannum: blood (named in a patent or a patent application)</option>
                    <option value="zhang2019">zhang2019: blood and saliva (none stated)</option>
                    <option value="zhang2019-blup">zhang2019-blup: blood and saliva (none stated)</option>
                    <option value="lin">lin: blood (none stated)</option>
                    <option value="causage">causage: blood (named in a patent or a patent application)</option>
                    <option value="damage">damage: blood (named in a patent or a patent application)</option>
                    <option value="adaptage">adaptage: blood (named in a patent or a patent application)</option>
                    <option value="encen40">encen40: blood and saliva, from age 40 (none stated)</option>
                    <option value="cortical">cortical: brain cortex (none stated)</option>
                    <option value="altumage">altumage: many tissues (none stated)</option>
                    <option value="intrinclock">intrinclock: many tissues (non-commercial use only)</option>
                    <option value="vidal-bralo">vidal-bralo: blood (none stated)</option>
                    <option value="retro-age1">retro-age1: blood (published under cc by)</option>
                    <option value="retro-age2">retro-age2: blood (published under cc by)</option>
                    <option value="pc-horvath2013">pc-horvath2013: many tissues (the downloaded weights are under gpl-3)</option>
                    <option value="pc-horvath2018">pc-horvath2018: skin and blood (the downloaded weights are under gpl-3)</option>
                    <option value="pc-hannum">pc-hannum: blood (the downloaded weights are under gpl-3)</option>
                    <option value="phenoage">phenoage: blood (commercial use needs a licence)</option>
                    <option value="dunedinpace">dunedinpace: blood (research use only)</option>
                    <option value="dnamtl">dnamtl: blood (commercial use needs a licence)</option>
                    <option value="grimage">grimage: blood (commercial use needs a licence)</option>
                    <option value="grimage2">grimage2: blood (commercial use needs a licence)</option>
                    <option value="grimage-packyears">grimage-packyears: blood (commercial use needs a licence)</option>
                    <option value="grimage-adm">grimage-adm: blood (commercial use needs a licence)</option>
                    <option value="grimage-b2m">grimage-b2m: blood (commercial use needs a licence)</option>
                    <option value="grimage-cystatin-c">grimage-cystatin-c: blood (commercial use needs a licence)</option>
                    <option value="grimage-gdf15">grimage-gdf15: blood (commercial use needs a licence)</option>
                    <option value="grimage-leptin">grimage-leptin: blood (commercial use needs a licence)</option>
                    <option value="grimage-pai1">grimage-pai1: blood (commercial use needs a licence)</option>
                    <option value="grimage-timp1">grimage-timp1: blood (commercial use needs a licence)</option>
                    <option value="grimage-crp">grimage-crp: blood (commercial use needs a licence)</option>
                    <option value="grimage-a1c">grimage-a1c: blood (commercial use needs a licence)</option>
                    <option value="pc-phenoage">pc-phenoage: blood (the downloaded weights are under gpl-3)</option>
                    <option value="pc-grimage">pc-grimage: blood (the downloaded weights are under gpl-3)</option>
                    <option value="hrs-phenoage">hrs-phenoage: blood (none stated)</option>
                    <option value="zhang2017">zhang2017: blood (none stated)</option>
                    <option value="intrinsic-capacity">intrinsic-capacity: blood (none stated)</option>
                    <option value="crp">crp: blood (none stated)</option>
                    <option value="smoking">smoking: blood (none stated)</option>
                    <option value="alcohol">alcohol: blood (none stated)</option>
                    <option value="bmi">bmi: blood (none stated)</option>
                    <option value="body-fat">body-fat: blood (none stated)</option>
                    <option value="waist-hip-ratio">waist-hip-ratio: blood (none stated)</option>
                    <option value="education">education: blood (none stated)</option>
                    <option value="cholesterol">cholesterol: blood (none stated)</option>
                    <option value="hdl">hdl: blood (none stated)</option>
                    <option value="ldl">ldl: blood (none stated)</option>
                    <option value="cholesterol-hdl-ratio">cholesterol-hdl-ratio: blood (none stated)</option>
                    <option value="pedbe">pedbe: children's buccal cells (none stated)</option>
                    <option value="wu">wu: children's blood (none stated)</option>
                    <option value="knight">knight: cord blood and newborns' blood spots (none stated)</option>
                    <option value="haftorn">haftorn: cord blood (none stated)</option>
                    <option value="mayne">mayne: placenta (published under cc by-nc-nd 4.0, which excludes commercial use)</option>
                    <option value="lee-robust">lee-robust: placenta (none stated)</option>
                    <option value="lee-control">lee-control: placenta (none stated)</option>
                    <option value="lee-refined">lee-refined: placenta at term (none stated)</option>
                    <option value="epitoc">epitoc: many tissues (none stated)</option>
                    <option value="epitoc2">epitoc2: many tissues (published under cc by)</option>
                    <option value="hypoclock">hypoclock: many tissues (published under cc by)</option>
                    <option value="stemtoc">stemtoc: many tissues (none stated)</option>
                    <option value="miage">miage: many tissues (none stated)</option>
                    <option value="replitali">replitali: many tissues (published under cc by)</option>
                    <option value="mouse-zhou">mouse-zhou: many tissues of mice (none stated)</option>
                    <option value="mouse-meer">mouse-meer: many tissues of mice (none stated)</option>
                    <option value="mouse-thompson">mouse-thompson: many tissues of mice (none stated)</option>
                    <option value="mouse-petkovich">mouse-petkovich: blood of mice (none stated)</option>
                    <option value="mouse-wang">mouse-wang: liver of mice (none stated)</option>
                    <option value="mouse-ensemble">mouse-ensemble: many tissues of mice (none stated)</option>
                    <option value="mouse-ensemble-top">mouse-ensemble-top: many tissues of mice (none stated)</option>
                    <option value="mammal1">mammal1: many tissues of mammals (none stated)</option>
                    <option value="mammal2">mammal2: many tissues of mammals (none stated)</option>
                    <option value="mammal3">mammal3: many tissues of mammals (none stated)</option>
                    <option value="mammal-blood2">mammal-blood2: blood of mammals (none stated)</option>
                    <option value="mammal-blood3">mammal-blood3: blood of mammals (none stated)</option>
                    <option value="mammal-skin2">mammal-skin2: skin of mammals (none stated)</option>
                    <option value="mammal-skin3">mammal-skin3: skin of mammals (none stated)</option>
                </param>
            </when>
        </conditional>
    </xml>
    <token name="@CLOCKS_ARGUMENTS@">
        #if str($clocks_choice.clocks) in ['auto', 'all', 'none']
            --clocks '$clocks_choice.clocks'
        #end if
        #if $clocks_choice.clocks == 'some'
            --clocks '$clocks_choice.clocks_some'
        #end if
    </token>
    <xml name="tissue">
        <param argument="--tissue" type="select" label="Tissue" help="It decides which clocks suit the samples.">
            <option value="" selected="true">Take it from the sample sheet, or else from the data</option>
            <option value="blood">blood</option>
            <option value="buccal">buccal</option>
            <option value="cord-blood">cord-blood</option>
            <option value="cortex">cortex</option>
            <option value="liver">liver</option>
            <option value="other">other</option>
            <option value="placenta">placenta</option>
            <option value="saliva">saliva</option>
            <option value="skin">skin</option>
        </param>
    </xml>
    <token name="@TISSUE_ARGUMENTS@">
        #if str($tissue)
            --tissue '$tissue'
        #end if
    </token>
    <xml name="trait">
        <param argument="--trait" type="text" optional="true" label="Trait to test each CpG against" help="The name of a column of the sample sheet, which holds numbers or groups.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <token name="@TRAIT_ARGUMENTS@">
        #if str($trait)
            --trait=#echo shlex.quote(str($trait))#
        #end if
    </token>
    <xml name="covariates">
        <param argument="--covariates" type="text" optional="true" label="Columns to adjust for" help="Names of columns of the sample sheet, separated by commas, such as age,sex.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <token name="@COVARIATES_ARGUMENTS@">
        #if str($covariates)
            --covariates=#echo shlex.quote(str($covariates))#
        #end if
    </token>
    <xml name="tsv">
        <param argument="--tsv" type="boolean" truevalue="--tsv" falsevalue="--no-tsv" checked="true" label="Also write the filled matrix as a table" help="The h5ad file always holds it, with each value's source and error."/>
    </xml>
    <xml name="writing">
        <section name="writing" title="Outputs">
            <expand macro="tsv"/>
        </section>
    </xml>
    <token name="@WRITING_ARGUMENTS@">
        $writing.tsv
    </token>
    <xml name="sporadic_method_settings">
        <when value=""/>
        <when value="boost"/>
        <when value="osmi">
            <expand macro="ignore_strand"/>
        </when>
        <when value="osmi-island">
            <expand macro="ignore_strand"/>
        </when>
        <when value="mean">
            <expand macro="axis"/>
        </when>
        <when value="median">
            <expand macro="axis"/>
        </when>
        <when value="min">
            <expand macro="axis"/>
        </when>
        <when value="max">
            <expand macro="axis"/>
        </when>
        <when value="ffill">
            <expand macro="axis"/>
        </when>
        <when value="bfill">
            <expand macro="axis"/>
        </when>
        <when value="random">
            <expand macro="axis"/>
        </when>
        <when value="constant">
            <expand macro="fill_value"/>
        </when>
        <when value="window">
            <expand macro="axis"/>
            <expand macro="window_size"/>
        </when>
        <when value="genomic-knn">
            <expand macro="neighbours"/>
            <expand macro="max_distance"/>
            <expand macro="same_region"/>
        </when>
        <when value="knn">
            <expand macro="neighbours"/>
        </when>
        <when value="fknn">
            <expand macro="neighbours"/>
        </when>
        <when value="ref-knn">
            <expand macro="neighbours"/>
        </when>
        <when value="cpg-knn">
            <expand macro="neighbours"/>
        </when>
        <when value="em">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="buck">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="iterative">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="missforest">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="trees"/>
            <expand macro="max_depth"/>
            <expand macro="leaf_size"/>
        </when>
        <when value="softimpute">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="rank"/>
            <expand macro="shrinkage"/>
        </when>
        <when value="svd">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="rank"/>
        </when>
        <when value="nnm">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="mf">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="rank"/>
            <expand macro="shrinkage"/>
        </when>
        <when value="methylimp"/>
    </xml>
    <xml name="sporadic_method">
        <conditional name="sporadic_method_choice">
            <param argument="--sporadic-method" type="select" label="Another method for the sporadic gaps" help="The MOREL methods use buck for them by default. A setting that both methods have applies to both; the main method's wins.">
                <option value="" selected="true">No</option>
                <option value="boost">boost: Other samples, neighbours and a reference, with error bars</option>
                <option value="osmi">osmi: The nearest measured CpG on the same chromosome and strand</option>
                <option value="osmi-island">osmi-island: As osmi, but searching the CpG's own island first</option>
                <option value="mean">mean: The mean of the CpG across samples</option>
                <option value="median">median: The median of the CpG across samples</option>
                <option value="min">min: The lowest value of the CpG</option>
                <option value="max">max: The highest value of the CpG</option>
                <option value="ffill">ffill: The value in the previous sample that has one</option>
                <option value="bfill">bfill: The value in the next sample that has one</option>
                <option value="random">random: A seeded draw from the CpG's measured values</option>
                <option value="constant">constant: One fixed value</option>
                <option value="window">window: The mean of a sliding window along the genome</option>
                <option value="genomic-knn">genomic-knn: The mean of the measured CpGs close by on each side</option>
                <option value="knn">knn: The mean of the most similar samples</option>
                <option value="fknn">fknn: As knn, weighted by inverse distance</option>
                <option value="ref-knn">ref-knn: The mean of the most similar samples of a reference</option>
                <option value="cpg-knn">cpg-knn: The mean of the most similar CpGs</option>
                <option value="em">em: Expectation-maximisation for a multivariate normal over samples</option>
                <option value="buck">buck: Iterated least squares of each sample on the others</option>
                <option value="iterative">iterative: Chained Bayesian ridge regressions</option>
                <option value="missforest">missforest: Iterated random forests</option>
                <option value="softimpute">softimpute: Soft-thresholded SVD</option>
                <option value="svd">svd: Iterated SVD of a fixed rank</option>
                <option value="nnm">nnm: Nuclear-norm minimisation</option>
                <option value="mf">mf: Penalised matrix factorisation</option>
                <option value="methylimp">methylimp: Regression of the CpG's logit on all complete CpGs</option>
            </param>
            <expand macro="sporadic_method_settings"/>
        </conditional>
    </xml>
    <xml name="max_error">
        <param argument="--max-error" type="float" min="0" max="1" optional="true" label="Largest standard error to accept" help="A less certain cell is left empty. Leave this blank to fill every cell."/>
    </xml>
    <xml name="denoise">
        <param argument="--denoise" type="boolean" truevalue="--denoise" falsevalue="" checked="false" label="Replace sequenced values by their best estimates" help="Sequencing: replace measured values by their best estimates too, marked as such."/>
    </xml>
    <xml name="self_check">
        <param argument="--self-check" type="boolean" truevalue="--self-check" falsevalue="--no-self-check" checked="true" label="Check the filling on hidden values" help="Estimate a method's error by hiding some measured values and filling them. boost always does so."/>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" value="0" min="0" max="2147483647" label="Random seed" help="The same data and seed give the same result."/>
    </xml>
    <xml name="filling">
        <section name="filling" title="More on filling">
            <expand macro="sporadic_method"/>
            <expand macro="max_error"/>
            <expand macro="denoise"/>
            <expand macro="self_check"/>
            <expand macro="seed"/>
        </section>
    </xml>
    <token name="@FILLING_ARGUMENTS@">
        #if str($filling.sporadic_method_choice.sporadic_method)
            --sporadic-method '$filling.sporadic_method_choice.sporadic_method'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['osmi', 'osmi-island']
            $filling.sporadic_method_choice.ignore_strand
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['constant']
            --fill-value '$filling.sporadic_method_choice.fill_value'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'window']
            #if str($filling.sporadic_method_choice.axis)
                --axis '$filling.sporadic_method_choice.axis'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['window']
            --window-size '$filling.sporadic_method_choice.window_size'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn']
            #if str($filling.sporadic_method_choice.neighbours)
                --neighbours '$filling.sporadic_method_choice.neighbours'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['genomic-knn']
            --max-distance '$filling.sporadic_method_choice.max_distance'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['genomic-knn']
            $filling.sporadic_method_choice.same_region
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($filling.sporadic_method_choice.training_cpgs)
                --training-cpgs '$filling.sporadic_method_choice.training_cpgs'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($filling.sporadic_method_choice.max_iterations)
                --max-iterations '$filling.sporadic_method_choice.max_iterations'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            --tolerance '$filling.sporadic_method_choice.tolerance'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['softimpute', 'svd', 'mf']
            #if str($filling.sporadic_method_choice.rank)
                --rank '$filling.sporadic_method_choice.rank'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['softimpute', 'mf']
            #if str($filling.sporadic_method_choice.shrinkage)
                --shrinkage '$filling.sporadic_method_choice.shrinkage'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['missforest']
            #if str($filling.sporadic_method_choice.trees)
                --trees '$filling.sporadic_method_choice.trees'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['missforest']
            --max-depth '$filling.sporadic_method_choice.max_depth'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['missforest']
            --leaf-size '$filling.sporadic_method_choice.leaf_size'
        #end if
        #if str($filling.max_error)
            --max-error '$filling.max_error'
        #end if
        $filling.denoise
        $filling.self_check
        --seed '$filling.seed'
    </token>
    <xml name="min_r2">
        <param argument="--min-r2" type="float" min="0" max="1" optional="true" label="Lowest r² of a CpG to fill" help="Leave a CpG's gaps empty if its r2 is lower: how well filled values follow the differences between samples."/>
    </xml>
    <xml name="trust">
        <section name="trust" title="Leave poorly filled CpGs empty">
            <expand macro="min_r2"/>
        </section>
    </xml>
    <token name="@TRUST_ARGUMENTS@">
        #if str($trust.min_r2)
            --min-r2 '$trust.min_r2'
        #end if
    </token>
    <xml name="each_alone">
        <param argument="--each-alone" type="boolean" truevalue="--each-alone" falsevalue="" checked="false" label="Treat each sample as if it came alone" help="A sample's results are then the same in any batch. This is slower, and less accurate than learning from the other samples."/>
    </xml>
    <xml name="batches">
        <section name="batches" title="Results that do not depend on the batch">
            <expand macro="each_alone"/>
        </section>
    </xml>
    <token name="@BATCHES_ARGUMENTS@">
        $batches.each_alone
    </token>
    <xml name="cell_reference">
        <conditional name="cell_reference_choice">
            <param argument="--cell-reference" type="select" label="Cell types to estimate" help="Markers that were not measured are not taken as evidence.">
                <option value="auto" selected="true">Six types, in the samples that are blood</option>
                <option value="blood6">Six blood cell types, in every sample</option>
                <option value="blood6-450k">Six blood cell types, by the 450K's markers</option>
                <option value="blood6-epic">Six blood cell types, by EPIC's markers</option>
                <option value="blood12">Twelve blood cell types</option>
                <option value="none">None</option>
                <option value="file">Those of a reference from my history</option>
            </param>
            <when value="auto"/>
            <when value="blood6"/>
            <when value="blood6-450k"/>
            <when value="blood6-epic"/>
            <when value="blood12"/>
            <when value="none"/>
            <when value="file">
                <param name="cell_reference_file" type="data" format="@MATRIX_FORMATS@" multiple="true" optional="true" min="1" max="1" label="Reference of cell types" help="A row for each marker CpG, and a column of beta values for each cell type."/>
            </when>
        </conditional>
    </xml>
    <xml name="cell_types">
        <section name="cell_types" title="Cell fractions">
            <expand macro="cell_reference"/>
        </section>
    </xml>
    <token name="@CELL_TYPES_LINKS@">
        #if $cell_types.cell_reference_choice.cell_reference == 'file'
            $link($cell_types.cell_reference_choice.cell_reference_file[0], 'cell_reference')
        #end if
    </token>
    <token name="@CELL_TYPES_ARGUMENTS@">
        #if str($cell_types.cell_reference_choice.cell_reference) in ['auto', 'blood6', 'blood6-450k', 'blood6-epic', 'blood12', 'none']
            --cell-reference '$cell_types.cell_reference_choice.cell_reference'
        #end if
        #if $cell_types.cell_reference_choice.cell_reference == 'file'
            --cell-reference 'cell_reference.${cell_types.cell_reference_choice.cell_reference_file[0].ext}'
        #end if
    </token>
    <xml name="scale">
        <param argument="--scale" type="select" label="Scale" help="Test betas, or M-values.">
            <option value="beta" selected="true">Beta values</option>
            <option value="m">M-values</option>
        </param>
    </xml>
    <xml name="baseline">
        <param argument="--baseline" type="text" optional="true" label="Group to compare the others with" help="The trait's level that the others are compared with. Default: one named like control, or the first.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="categorical">
        <param argument="--categorical" type="text" optional="true" label="Columns whose numbers name groups" help="Columns whose numbers name levels, such as study sites, comma-separated.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="person">
        <param argument="--person" type="text" optional="true" label="Column that names the person" help="The column that says which samples are of one person, or 'none' to take every sample as independent. Default: any column named like person, subject, donor or pair, and the duplicates that QC finds.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="adjust_platform">
        <param argument="--adjust-platform" type="boolean" truevalue="--adjust-platform" falsevalue="--no-adjust-platform" checked="true" label="Adjust for the platform" help="Adjust for the platform, as for a covariate."/>
    </xml>
    <xml name="testing">
        <section name="testing" title="More on testing CpGs">
            <expand macro="scale"/>
            <expand macro="baseline"/>
            <expand macro="categorical"/>
            <expand macro="person"/>
            <expand macro="adjust_platform"/>
        </section>
    </xml>
    <token name="@TESTING_ARGUMENTS@">
        --scale '$testing.scale'
        #if str($testing.baseline)
            --baseline=#echo shlex.quote(str($testing.baseline))#
        #end if
        #if str($testing.categorical)
            --categorical=#echo shlex.quote(str($testing.categorical))#
        #end if
        #if str($testing.person)
            --person=#echo shlex.quote(str($testing.person))#
        #end if
        $testing.adjust_platform
    </token>
    <xml name="species">
        <param argument="--species" type="text" optional="true" label="Species" help="The samples' species: human, mouse, or a Latin name. Default: the sheet's species column, or else what the probes or the genome show.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="coefficients">
        <param argument="--coefficients" type="data" format="@TABLE_FORMATS@" optional="true" label="Your own clock" help="A table of probe_id and weight. Rows may also be intercept, age and female. It is scored beside the others."/>
    </xml>
    <xml name="min_measured">
        <param argument="--min-measured" type="float" value="0.7" min="0" max="1" label="Share of a clock's CpGs that must be measured" help="A sample gets no score if less than this share of a clock's CpGs was measured."/>
    </xml>
    <xml name="bmiq">
        <param argument="--bmiq" type="boolean" truevalue="--bmiq" falsevalue="--no-bmiq" checked="true" label="Normalise with BMIQ where a clock was published with it" help="Normalise with BMIQ for the clocks that were published with it: horvath2013, knight and altumage."/>
    </xml>
    <xml name="score_failed">
        <param argument="--score-failed" type="boolean" truevalue="--score-failed" falsevalue="" checked="false" label="Score failed arrays too" help="Also score the arrays that quality control finds failed or flat."/>
    </xml>
    <xml name="scoring">
        <section name="scoring" title="More on clocks">
            <expand macro="species"/>
            <expand macro="coefficients"/>
            <expand macro="min_measured"/>
            <expand macro="bmiq"/>
            <expand macro="score_failed"/>
        </section>
    </xml>
    <token name="@SCORING_LINKS@">
        #if $scoring.coefficients
            $link($scoring.coefficients, 'coefficients')
        #end if
    </token>
    <token name="@SCORING_ARGUMENTS@">
        #if str($scoring.species)
            --species=#echo shlex.quote(str($scoring.species))#
        #end if
        #if $scoring.coefficients
            --coefficients 'coefficients.${scoring.coefficients.ext}'
        #end if
        --min-measured '$scoring.min_measured'
        $scoring.bmiq
        $scoring.score_failed
    </token>
    <xml name="bridge">
        <param argument="--bridge" type="boolean" truevalue="--bridge" falsevalue="--no-bridge" checked="true" label="Correct with samples that were measured on two platforms" help="Correct the clocks for each platform's offsets, where samples ran on two platforms."/>
    </xml>
    <xml name="baseline_platform">
        <param argument="--baseline-platform" type="text" optional="true" label="Platform to correct the others to" help="The platform onto whose scale the others are brought. Default: the one most like the 450K array.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="offsets">
        <param argument="--offsets" type="data" format="npz" optional="true" label="Offsets from an earlier run" help="'Offsets between platforms', among that run's Further tables."/>
    </xml>
    <xml name="bridging">
        <section name="bridging" title="Bias between platforms">
            <expand macro="bridge"/>
            <expand macro="baseline_platform"/>
            <expand macro="offsets"/>
        </section>
    </xml>
    <token name="@BRIDGING_LINKS@">
        #if $bridging.offsets
            $link($bridging.offsets, 'offsets')
        #end if
    </token>
    <token name="@BRIDGING_ARGUMENTS@">
        $bridging.bridge
        #if str($bridging.baseline_platform)
            --baseline-platform=#echo shlex.quote(str($bridging.baseline_platform))#
        #end if
        #if $bridging.offsets
            --offsets 'offsets.${bridging.offsets.ext}'
        #end if
    </token>
    <xml name="max_sample_missing">
        <param argument="--max-sample-missing" type="float" min="0" max="1" optional="true" label="Largest missing share of a sample" help="Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has."/>
    </xml>
    <xml name="max_cpg_missing">
        <param argument="--max-cpg-missing" type="float" min="0" max="1" optional="true" label="Largest missing share of a CpG" help="Drop a CpG that is missing in more than this share (0 to 1) of all samples."/>
    </xml>
    <xml name="complete_cases">
        <param argument="--complete-cases" type="boolean" truevalue="--complete-cases" falsevalue="" checked="false" label="Keep complete cases only" help="Drop the emptiest samples and CpGs in turn until no gap is left."/>
    </xml>
    <xml name="filters">
        <section name="filters" title="Drop samples or CpGs">
            <expand macro="max_sample_missing"/>
            <expand macro="max_cpg_missing"/>
            <expand macro="complete_cases"/>
        </section>
    </xml>
    <token name="@FILTERS_ARGUMENTS@">
        #if str($filters.max_sample_missing)
            --max-sample-missing '$filters.max_sample_missing'
        #end if
        #if str($filters.max_cpg_missing)
            --max-cpg-missing '$filters.max_cpg_missing'
        #end if
        $filters.complete_cases
    </token>
    <xml name="ignore_extra_samples">
        <param argument="--ignore-extra-samples" type="boolean" truevalue="--ignore-extra-samples" falsevalue="" checked="false" label="The sheet may list other samples too" help="Allow the sample sheet to list samples that the data do not have."/>
    </xml>
    <xml name="values">
        <param argument="--values" type="select" label="The matrix holds" help="M-values and percentages are converted to beta values.">
            <option value="beta" selected="true">Beta values, 0 to 1</option>
            <option value="m">M-values</option>
            <option value="percent">Percentages, 0 to 100</option>
        </param>
    </xml>
    <xml name="samples_in">
        <param argument="--samples-in" type="select" label="Samples are in" help="Usually the probe ids show it.">
            <option value="auto" selected="true">Find out</option>
            <option value="columns">Columns</option>
            <option value="rows">Rows</option>
        </param>
    </xml>
    <xml name="zeros">
        <param argument="--zeros" type="select" label="Exact zeros are" help="If they look like gaps and you have not said which they are, the file is refused.">
            <option value="auto" selected="true">Find out</option>
            <option value="missing">Missing values</option>
            <option value="measured">Measured values</option>
        </param>
    </xml>
    <xml name="detection_p">
        <param argument="--detection-p" type="float" min="0" max="1" optional="true" label="Largest detection p-value" help="A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values."/>
    </xml>
    <xml name="detection_p_values">
        <param argument="--detection-p-values" type="data" format="@TABLE_FORMATS@" optional="true" label="Matrix of detection p-values" help="Detection p-values as a matrix of their own, such as that of minfi's detectionP."/>
    </xml>
    <xml name="filled_as_measured">
        <param argument="--filled-as-measured" type="boolean" truevalue="--filled-as-measured" falsevalue="" checked="false" label="Take filled values as measured" help="Read a table that methylfill filled as if every value in it were measured."/>
    </xml>
    <xml name="min_depth">
        <param argument="--min-depth" type="integer" value="5" min="1" label="Fewest reads" help="Sequencing: a site with fewer reads, on both strands together, is missing."/>
    </xml>
    <xml name="coordinates">
        <param argument="--coordinates" type="select" label="Coordinates" help="Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark with “Zero”_based are zero-based; Bismark's merged CpGs are one-based.">
            <option value="auto" selected="true">Find out</option>
            <option value="zero-based">Zero-based (MethylDackel)</option>
            <option value="one-based">One-based (Bismark)</option>
        </param>
    </xml>
    <xml name="fasta">
        <param argument="--fasta" type="data" format="fasta,fasta.gz" optional="true" label="Genome sequence" help="Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context."/>
    </xml>
    <xml name="reading">
        <section name="reading" title="How to read the files">
            <expand macro="ignore_extra_samples"/>
            <expand macro="values"/>
            <expand macro="samples_in"/>
            <expand macro="zeros"/>
            <expand macro="detection_p"/>
            <expand macro="detection_p_values"/>
            <expand macro="filled_as_measured"/>
            <expand macro="min_depth"/>
            <expand macro="coordinates"/>
            <expand macro="fasta"/>
        </section>
    </xml>
    <token name="@READING_LINKS@">
        #if $reading.detection_p_values
            $link($reading.detection_p_values, 'detection_p_values')
        #end if
        #if $reading.fasta
            $link($reading.fasta, 'fasta')
        #end if
    </token>
    <token name="@READING_ARGUMENTS@">
        $reading.ignore_extra_samples
        --values '$reading.values'
        --samples-in '$reading.samples_in'
        --zeros '$reading.zeros'
        #if str($reading.detection_p)
            --detection-p '$reading.detection_p'
        #end if
        #if $reading.detection_p_values
            --detection-p-values 'detection_p_values.${reading.detection_p_values.ext}'
        #end if
        $reading.filled_as_measured
        --min-depth '$reading.min_depth'
        --coordinates '$reading.coordinates'
        #if $reading.fasta
            --fasta 'fasta.${reading.fasta.ext}'
        #end if
    </token>
    <xml name="islands">
        <param argument="--islands" type="data" format="@TABLE_FORMATS@" optional="true" label="CpG islands" help="UCSC's cpgIslandExt table or a BED file, on the same genome build as the positions."/>
    </xml>
    <xml name="genome">
        <param argument="--genome" type="select" label="Genome build" help="The genome build of the positions. Needed to join sequencing data to array probes.">
            <option value="" selected="true">That of the positions</option>
            <option value="hg19">hg19</option>
            <option value="hg38">hg38</option>
            <option value="mm10">mm10</option>
            <option value="mm39">mm39</option>
            <option value="GRCh37">GRCh37</option>
            <option value="GRCh38">GRCh38</option>
            <option value="GRCm38">GRCm38</option>
            <option value="GRCm39">GRCm39</option>
        </param>
    </xml>
    <xml name="probes_only">
        <param argument="--probes-only" type="boolean" truevalue="--probes-only" falsevalue="" checked="false" label="Keep only array probes" help="When sequencing data are joined to array probes, drop the sites that are no probe."/>
    </xml>
    <xml name="positions">
        <section name="positions" title="More on the genome">
            <expand macro="islands"/>
            <expand macro="genome"/>
            <expand macro="probes_only"/>
        </section>
    </xml>
    <token name="@POSITIONS_LINKS@">
        #if $positions.islands
            $link($positions.islands, 'islands')
        #end if
    </token>
    <token name="@POSITIONS_ARGUMENTS@">
        #if $positions.islands
            --islands 'islands.${positions.islands.ext}'
        #end if
        #if str($positions.genome)
            --genome '$positions.genome'
        #end if
        $positions.probes_only
    </token>
    <xml name="run_form">
        <expand macro="samples"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="target"/>
        <expand macro="method"/>
        <expand macro="reference"/>
        <expand macro="clocks"/>
        <expand macro="tissue"/>
        <expand macro="trait"/>
        <expand macro="covariates"/>
        <expand macro="writing"/>
        <expand macro="filling"/>
        <expand macro="trust"/>
        <expand macro="batches"/>
        <expand macro="cell_types"/>
        <expand macro="testing"/>
        <expand macro="scoring"/>
        <expand macro="bridging"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions"/>
    </xml>
    <token name="@RUN_FORM_LINKS@">
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @TARGET_LINKS@
        @METHOD_LINKS@
        @REFERENCE_LINKS@
        @CELL_TYPES_LINKS@
        @SCORING_LINKS@
        @BRIDGING_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS@
    </token>
    <token name="@RUN_FORM_ARGUMENTS@">
        @WRITING_ARGUMENTS@
        @FILLING_ARGUMENTS@
        @TRUST_ARGUMENTS@
        @BATCHES_ARGUMENTS@
        @CELL_TYPES_ARGUMENTS@
        @TESTING_ARGUMENTS@
        @SCORING_ARGUMENTS@
        @BRIDGING_ARGUMENTS@
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS@
        @SAMPLES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
        @TARGET_ARGUMENTS@
        @METHOD_ARGUMENTS@
        @REFERENCE_ARGUMENTS@
        @CLOCKS_ARGUMENTS@
        @TISSUE_ARGUMENTS@
        @TRAIT_ARGUMENTS@
        @COVARIATES_ARGUMENTS@
    </token>
    <xml name="method_settings_2">
        <when value="boost"/>
        <when value="osmi">
            <expand macro="ignore_strand"/>
        </when>
        <when value="osmi-island">
            <expand macro="ignore_strand"/>
        </when>
        <when value="morel-rf">
            <expand macro="training_cpgs"/>
            <expand macro="trees"/>
            <expand macro="max_depth"/>
            <expand macro="leaf_size"/>
        </when>
        <when value="morel-knn">
            <expand macro="neighbours"/>
            <expand macro="training_cpgs"/>
        </when>
        <when value="morel-svr">
            <expand macro="training_cpgs"/>
        </when>
        <when value="morel-dnn">
            <expand macro="training_cpgs"/>
        </when>
        <when value="mean">
            <expand macro="axis"/>
        </when>
        <when value="median">
            <expand macro="axis"/>
        </when>
        <when value="min">
            <expand macro="axis"/>
        </when>
        <when value="max">
            <expand macro="axis"/>
        </when>
        <when value="ffill">
            <expand macro="axis"/>
        </when>
        <when value="bfill">
            <expand macro="axis"/>
        </when>
        <when value="random">
            <expand macro="axis"/>
        </when>
        <when value="constant">
            <expand macro="fill_value"/>
        </when>
        <when value="window">
            <expand macro="axis"/>
            <expand macro="window_size"/>
        </when>
        <when value="genomic-knn">
            <expand macro="neighbours"/>
            <expand macro="max_distance"/>
            <expand macro="same_region"/>
        </when>
        <when value="knn">
            <expand macro="neighbours"/>
        </when>
        <when value="fknn">
            <expand macro="neighbours"/>
        </when>
        <when value="ref-knn">
            <expand macro="neighbours"/>
        </when>
        <when value="cpg-knn">
            <expand macro="neighbours"/>
        </when>
        <when value="em">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="buck">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="iterative">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="missforest">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="trees"/>
            <expand macro="max_depth"/>
            <expand macro="leaf_size"/>
        </when>
        <when value="softimpute">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="rank"/>
            <expand macro="shrinkage"/>
        </when>
        <when value="svd">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="rank"/>
        </when>
        <when value="nnm">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
        </when>
        <when value="mf">
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations"/>
            <expand macro="tolerance"/>
            <expand macro="rank"/>
            <expand macro="shrinkage"/>
        </when>
        <when value="methylimp"/>
    </xml>
    <xml name="method_2">
        <conditional name="method_choice">
            <param argument="--method" type="select" label="Filling method" help="boost suits every kind of gap. Another method fills the gaps that it can, and the result says what filled the rest.">
                <option value="boost" selected="true">boost: Other samples, neighbours and a reference, with error bars</option>
                <option value="osmi">osmi: The nearest measured CpG on the same chromosome and strand</option>
                <option value="osmi-island">osmi-island: As osmi, but searching the CpG's own island first</option>
                <option value="morel-rf">morel-rf: A random forest from the platforms that have the CpG</option>
                <option value="morel-knn">morel-knn: The most similar CpGs on the platforms that have the CpG</option>
                <option value="morel-svr">morel-svr: Linear support-vector regression on the platforms that have the CpG</option>
                <option value="morel-dnn">morel-dnn: A neural network from the platforms that have the CpG</option>
                <option value="mean">mean: The mean of the CpG across samples</option>
                <option value="median">median: The median of the CpG across samples</option>
                <option value="min">min: The lowest value of the CpG</option>
                <option value="max">max: The highest value of the CpG</option>
                <option value="ffill">ffill: The value in the previous sample that has one</option>
                <option value="bfill">bfill: The value in the next sample that has one</option>
                <option value="random">random: A seeded draw from the CpG's measured values</option>
                <option value="constant">constant: One fixed value</option>
                <option value="window">window: The mean of a sliding window along the genome</option>
                <option value="genomic-knn">genomic-knn: The mean of the measured CpGs close by on each side</option>
                <option value="knn">knn: The mean of the most similar samples</option>
                <option value="fknn">fknn: As knn, weighted by inverse distance</option>
                <option value="ref-knn">ref-knn: The mean of the most similar samples of a reference</option>
                <option value="cpg-knn">cpg-knn: The mean of the most similar CpGs</option>
                <option value="em">em: Expectation-maximisation for a multivariate normal over samples</option>
                <option value="buck">buck: Iterated least squares of each sample on the others</option>
                <option value="iterative">iterative: Chained Bayesian ridge regressions</option>
                <option value="missforest">missforest: Iterated random forests</option>
                <option value="softimpute">softimpute: Soft-thresholded SVD</option>
                <option value="svd">svd: Iterated SVD of a fixed rank</option>
                <option value="nnm">nnm: Nuclear-norm minimisation</option>
                <option value="mf">mf: Penalised matrix factorisation</option>
                <option value="methylimp">methylimp: Regression of the CpG's logit on all complete CpGs</option>
            </param>
            <expand macro="method_settings_2"/>
        </conditional>
    </xml>
    <token name="@METHOD_ARGUMENTS_2@">
        #if str($method_choice.method)
            --method '$method_choice.method'
        #end if
        #if str($method_choice.method) in ['osmi', 'osmi-island']
            $method_choice.ignore_strand
        #end if
        #if str($method_choice.method) in ['constant']
            --fill-value '$method_choice.fill_value'
        #end if
        #if str($method_choice.method) in ['mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'window']
            #if str($method_choice.axis)
                --axis '$method_choice.axis'
            #end if
        #end if
        #if str($method_choice.method) in ['window']
            --window-size '$method_choice.window_size'
        #end if
        #if str($method_choice.method) in ['morel-knn', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn']
            #if str($method_choice.neighbours)
                --neighbours '$method_choice.neighbours'
            #end if
        #end if
        #if str($method_choice.method) in ['genomic-knn']
            --max-distance '$method_choice.max_distance'
        #end if
        #if str($method_choice.method) in ['genomic-knn']
            $method_choice.same_region
        #end if
        #if str($method_choice.method) in ['morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($method_choice.training_cpgs)
                --training-cpgs '$method_choice.training_cpgs'
            #end if
        #end if
        #if str($method_choice.method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($method_choice.max_iterations)
                --max-iterations '$method_choice.max_iterations'
            #end if
        #end if
        #if str($method_choice.method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            --tolerance '$method_choice.tolerance'
        #end if
        #if str($method_choice.method) in ['softimpute', 'svd', 'mf']
            #if str($method_choice.rank)
                --rank '$method_choice.rank'
            #end if
        #end if
        #if str($method_choice.method) in ['softimpute', 'mf']
            #if str($method_choice.shrinkage)
                --shrinkage '$method_choice.shrinkage'
            #end if
        #end if
        #if str($method_choice.method) in ['morel-rf', 'missforest']
            #if str($method_choice.trees)
                --trees '$method_choice.trees'
            #end if
        #end if
        #if str($method_choice.method) in ['morel-rf', 'missforest']
            --max-depth '$method_choice.max_depth'
        #end if
        #if str($method_choice.method) in ['morel-rf', 'missforest']
            --leaf-size '$method_choice.leaf_size'
        #end if
    </token>
    <xml name="filling_2">
        <section name="filling" title="More on filling">
            <expand macro="sporadic_method"/>
            <expand macro="reference"/>
            <expand macro="max_error"/>
            <expand macro="self_check"/>
            <expand macro="seed"/>
        </section>
    </xml>
    <token name="@FILLING_LINKS@">
        #if $filling.reference_choice.reference == 'file'
            $link($filling.reference_choice.reference_file[0], 'reference')
        #end if
    </token>
    <token name="@FILLING_ARGUMENTS_2@">
        #if str($filling.sporadic_method_choice.sporadic_method)
            --sporadic-method '$filling.sporadic_method_choice.sporadic_method'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['osmi', 'osmi-island']
            $filling.sporadic_method_choice.ignore_strand
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['constant']
            --fill-value '$filling.sporadic_method_choice.fill_value'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'window']
            #if str($filling.sporadic_method_choice.axis)
                --axis '$filling.sporadic_method_choice.axis'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['window']
            --window-size '$filling.sporadic_method_choice.window_size'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn']
            #if str($filling.sporadic_method_choice.neighbours)
                --neighbours '$filling.sporadic_method_choice.neighbours'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['genomic-knn']
            --max-distance '$filling.sporadic_method_choice.max_distance'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['genomic-knn']
            $filling.sporadic_method_choice.same_region
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($filling.sporadic_method_choice.training_cpgs)
                --training-cpgs '$filling.sporadic_method_choice.training_cpgs'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($filling.sporadic_method_choice.max_iterations)
                --max-iterations '$filling.sporadic_method_choice.max_iterations'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            --tolerance '$filling.sporadic_method_choice.tolerance'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['softimpute', 'svd', 'mf']
            #if str($filling.sporadic_method_choice.rank)
                --rank '$filling.sporadic_method_choice.rank'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['softimpute', 'mf']
            #if str($filling.sporadic_method_choice.shrinkage)
                --shrinkage '$filling.sporadic_method_choice.shrinkage'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['missforest']
            #if str($filling.sporadic_method_choice.trees)
                --trees '$filling.sporadic_method_choice.trees'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['missforest']
            --max-depth '$filling.sporadic_method_choice.max_depth'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['missforest']
            --leaf-size '$filling.sporadic_method_choice.leaf_size'
        #end if
        #if str($filling.reference_choice.reference) in ['atlas', 'blood', 'none']
            --reference '$filling.reference_choice.reference'
        #end if
        #if $filling.reference_choice.reference == 'file'
            --reference 'reference.${filling.reference_choice.reference_file[0].ext}'
        #end if
        #if str($filling.max_error)
            --max-error '$filling.max_error'
        #end if
        $filling.self_check
        --seed '$filling.seed'
    </token>
    <xml name="positions_2">
        <section name="positions" title="More on the genome">
            <expand macro="islands"/>
            <expand macro="genome"/>
            <expand macro="target"/>
            <expand macro="probes_only"/>
        </section>
    </xml>
    <token name="@POSITIONS_LINKS_2@">
        #if $positions.islands
            $link($positions.islands, 'islands')
        #end if
        #if $positions.target_choice.target == 'file'
            $link($positions.target_choice.target_file[0], 'target')
        #end if
    </token>
    <token name="@POSITIONS_ARGUMENTS_2@">
        #if $positions.islands
            --islands 'islands.${positions.islands.ext}'
        #end if
        #if str($positions.genome)
            --genome '$positions.genome'
        #end if
        #if str($positions.target_choice.target) in ['27k', '450k', 'epicv1', 'epicv2', 'msa', 'mm285', 'mammal40']
            --target '$positions.target_choice.target'
        #end if
        #if $positions.target_choice.target == 'file'
            --target 'target.${positions.target_choice.target_file[0].ext}'
        #end if
        $positions.probes_only
    </token>
    <xml name="sporadic_form">
        <expand macro="samples"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="method_2"/>
        <expand macro="filling_2"/>
        <expand macro="trust"/>
        <expand macro="bridging"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions_2"/>
    </xml>
    <token name="@SPORADIC_FORM_LINKS@">
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @FILLING_LINKS@
        @BRIDGING_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS_2@
    </token>
    <token name="@SPORADIC_FORM_ARGUMENTS@">
        @FILLING_ARGUMENTS_2@
        @TRUST_ARGUMENTS@
        @BRIDGING_ARGUMENTS@
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_2@
        @SAMPLES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
        @METHOD_ARGUMENTS_2@
    </token>
    <xml name="method_3">
        <conditional name="method_choice">
            <param argument="--method" type="select" label="Filling method" help="boost suits every kind of gap. Another method fills the gaps that it can, and the result says what filled the rest.">
                <option value="boost">boost: Other samples, neighbours and a reference, with error bars</option>
                <option value="osmi">osmi: The nearest measured CpG on the same chromosome and strand</option>
                <option value="osmi-island">osmi-island: As osmi, but searching the CpG's own island first</option>
                <option value="morel-rf" selected="true">morel-rf: A random forest from the platforms that have the CpG</option>
                <option value="morel-knn">morel-knn: The most similar CpGs on the platforms that have the CpG</option>
                <option value="morel-svr">morel-svr: Linear support-vector regression on the platforms that have the CpG</option>
                <option value="morel-dnn">morel-dnn: A neural network from the platforms that have the CpG</option>
                <option value="mean">mean: The mean of the CpG across samples</option>
                <option value="median">median: The median of the CpG across samples</option>
                <option value="min">min: The lowest value of the CpG</option>
                <option value="max">max: The highest value of the CpG</option>
                <option value="ffill">ffill: The value in the previous sample that has one</option>
                <option value="bfill">bfill: The value in the next sample that has one</option>
                <option value="random">random: A seeded draw from the CpG's measured values</option>
                <option value="constant">constant: One fixed value</option>
                <option value="window">window: The mean of a sliding window along the genome</option>
                <option value="genomic-knn">genomic-knn: The mean of the measured CpGs close by on each side</option>
                <option value="knn">knn: The mean of the most similar samples</option>
                <option value="fknn">fknn: As knn, weighted by inverse distance</option>
                <option value="ref-knn">ref-knn: The mean of the most similar samples of a reference</option>
                <option value="cpg-knn">cpg-knn: The mean of the most similar CpGs</option>
                <option value="em">em: Expectation-maximisation for a multivariate normal over samples</option>
                <option value="buck">buck: Iterated least squares of each sample on the others</option>
                <option value="iterative">iterative: Chained Bayesian ridge regressions</option>
                <option value="missforest">missforest: Iterated random forests</option>
                <option value="softimpute">softimpute: Soft-thresholded SVD</option>
                <option value="svd">svd: Iterated SVD of a fixed rank</option>
                <option value="nnm">nnm: Nuclear-norm minimisation</option>
                <option value="mf">mf: Penalised matrix factorisation</option>
                <option value="methylimp">methylimp: Regression of the CpG's logit on all complete CpGs</option>
            </param>
            <expand macro="method_settings"/>
        </conditional>
    </xml>
    <xml name="morel_form">
        <expand macro="samples"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="method_3"/>
        <expand macro="filling_2"/>
        <expand macro="trust"/>
        <expand macro="bridging"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions_2"/>
    </xml>
    <token name="@MOREL_FORM_LINKS@">
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @METHOD_LINKS@
        @FILLING_LINKS@
        @BRIDGING_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS_2@
    </token>
    <token name="@MOREL_FORM_ARGUMENTS@">
        @FILLING_ARGUMENTS_2@
        @TRUST_ARGUMENTS@
        @BRIDGING_ARGUMENTS@
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_2@
        @SAMPLES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
        @METHOD_ARGUMENTS@
    </token>
    <xml name="method_4">
        <conditional name="method_choice">
            <param argument="--method" type="select" label="Filling method" help="boost suits every kind of gap. Another method fills the gaps that it can, and the result says what filled the rest.">
                <option value="boost">boost: Other samples, neighbours and a reference, with error bars</option>
                <option value="osmi" selected="true">osmi: The nearest measured CpG on the same chromosome and strand</option>
                <option value="osmi-island">osmi-island: As osmi, but searching the CpG's own island first</option>
                <option value="morel-rf">morel-rf: A random forest from the platforms that have the CpG</option>
                <option value="morel-knn">morel-knn: The most similar CpGs on the platforms that have the CpG</option>
                <option value="morel-svr">morel-svr: Linear support-vector regression on the platforms that have the CpG</option>
                <option value="morel-dnn">morel-dnn: A neural network from the platforms that have the CpG</option>
                <option value="mean">mean: The mean of the CpG across samples</option>
                <option value="median">median: The median of the CpG across samples</option>
                <option value="min">min: The lowest value of the CpG</option>
                <option value="max">max: The highest value of the CpG</option>
                <option value="ffill">ffill: The value in the previous sample that has one</option>
                <option value="bfill">bfill: The value in the next sample that has one</option>
                <option value="random">random: A seeded draw from the CpG's measured values</option>
                <option value="constant">constant: One fixed value</option>
                <option value="window">window: The mean of a sliding window along the genome</option>
                <option value="genomic-knn">genomic-knn: The mean of the measured CpGs close by on each side</option>
                <option value="knn">knn: The mean of the most similar samples</option>
                <option value="fknn">fknn: As knn, weighted by inverse distance</option>
                <option value="ref-knn">ref-knn: The mean of the most similar samples of a reference</option>
                <option value="cpg-knn">cpg-knn: The mean of the most similar CpGs</option>
                <option value="em">em: Expectation-maximisation for a multivariate normal over samples</option>
                <option value="buck">buck: Iterated least squares of each sample on the others</option>
                <option value="iterative">iterative: Chained Bayesian ridge regressions</option>
                <option value="missforest">missforest: Iterated random forests</option>
                <option value="softimpute">softimpute: Soft-thresholded SVD</option>
                <option value="svd">svd: Iterated SVD of a fixed rank</option>
                <option value="nnm">nnm: Nuclear-norm minimisation</option>
                <option value="mf">mf: Penalised matrix factorisation</option>
                <option value="methylimp">methylimp: Regression of the CpG's logit on all complete CpGs</option>
            </param>
            <expand macro="method_settings"/>
        </conditional>
    </xml>
    <xml name="osmi_form">
        <expand macro="samples"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="target"/>
        <expand macro="method_4"/>
        <expand macro="reference"/>
        <expand macro="filling"/>
        <expand macro="trust"/>
        <expand macro="batches"/>
        <expand macro="bridging"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions"/>
    </xml>
    <token name="@OSMI_FORM_LINKS@">
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @TARGET_LINKS@
        @METHOD_LINKS@
        @REFERENCE_LINKS@
        @BRIDGING_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS@
    </token>
    <token name="@OSMI_FORM_ARGUMENTS@">
        @FILLING_ARGUMENTS@
        @TRUST_ARGUMENTS@
        @BATCHES_ARGUMENTS@
        @BRIDGING_ARGUMENTS@
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS@
        @SAMPLES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
        @TARGET_ARGUMENTS@
        @METHOD_ARGUMENTS@
        @REFERENCE_ARGUMENTS@
    </token>
    <token name="@CELL_REFERENCE_LINKS@">
        #if $cell_reference_choice.cell_reference == 'file'
            $link($cell_reference_choice.cell_reference_file[0], 'cell_reference')
        #end if
    </token>
    <token name="@CELL_REFERENCE_ARGUMENTS@">
        #if str($cell_reference_choice.cell_reference) in ['auto', 'blood6', 'blood6-450k', 'blood6-epic', 'blood12', 'none']
            --cell-reference '$cell_reference_choice.cell_reference'
        #end if
        #if $cell_reference_choice.cell_reference == 'file'
            --cell-reference 'cell_reference.${cell_reference_choice.cell_reference_file[0].ext}'
        #end if
    </token>
    <xml name="cells_form">
        <expand macro="cell_reference"/>
        <expand macro="samples"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="batches"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions_2"/>
    </xml>
    <token name="@CELLS_FORM_LINKS@">
        @CELL_REFERENCE_LINKS@
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS_2@
    </token>
    <token name="@CELLS_FORM_ARGUMENTS@">
        @BATCHES_ARGUMENTS@
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_2@
        @CELL_REFERENCE_ARGUMENTS@
        @SAMPLES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
    </token>
    <xml name="associate_form">
        <expand macro="samples"/>
        <expand macro="trait"/>
        <expand macro="covariates"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="testing"/>
        <expand macro="cell_types"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions_2"/>
    </xml>
    <token name="@ASSOCIATE_FORM_LINKS@">
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @CELL_TYPES_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS_2@
    </token>
    <token name="@ASSOCIATE_FORM_ARGUMENTS@">
        @TESTING_ARGUMENTS@
        @CELL_TYPES_ARGUMENTS@
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_2@
        @SAMPLES_ARGUMENTS@
        @TRAIT_ARGUMENTS@
        @COVARIATES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
    </token>
    <token name="@COEFFICIENTS_LINKS@">
        #if $coefficients
            $link($coefficients, 'coefficients')
        #end if
    </token>
    <token name="@COEFFICIENTS_ARGUMENTS@">
        #if $coefficients
            --coefficients 'coefficients.${coefficients.ext}'
        #end if
    </token>
    <xml name="scoring_2">
        <section name="scoring" title="More on clocks">
            <expand macro="species"/>
            <expand macro="min_measured"/>
            <expand macro="bmiq"/>
            <expand macro="score_failed"/>
        </section>
    </xml>
    <token name="@SCORING_ARGUMENTS_2@">
        #if str($scoring.species)
            --species=#echo shlex.quote(str($scoring.species))#
        #end if
        --min-measured '$scoring.min_measured'
        $scoring.bmiq
        $scoring.score_failed
    </token>
    <xml name="filling_3">
        <section name="filling" title="More on filling">
            <expand macro="method"/>
            <expand macro="sporadic_method"/>
            <expand macro="seed"/>
        </section>
    </xml>
    <token name="@FILLING_LINKS_2@">
        #if str($filling.method_choice.method) in ['morel-dnn']
            #if $filling.method_choice.model
                $link($filling.method_choice.model, 'model')
            #end if
        #end if
    </token>
    <token name="@FILLING_ARGUMENTS_3@">
        #if str($filling.method_choice.method)
            --method '$filling.method_choice.method'
        #end if
        #if str($filling.method_choice.method) in ['osmi', 'osmi-island']
            $filling.method_choice.ignore_strand
        #end if
        #if str($filling.method_choice.method) in ['constant']
            --fill-value '$filling.method_choice.fill_value'
        #end if
        #if str($filling.method_choice.method) in ['mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'window']
            #if str($filling.method_choice.axis)
                --axis '$filling.method_choice.axis'
            #end if
        #end if
        #if str($filling.method_choice.method) in ['window']
            --window-size '$filling.method_choice.window_size'
        #end if
        #if str($filling.method_choice.method) in ['morel-knn', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn']
            #if str($filling.method_choice.neighbours)
                --neighbours '$filling.method_choice.neighbours'
            #end if
        #end if
        #if str($filling.method_choice.method) in ['genomic-knn']
            --max-distance '$filling.method_choice.max_distance'
        #end if
        #if str($filling.method_choice.method) in ['genomic-knn']
            $filling.method_choice.same_region
        #end if
        #if str($filling.method_choice.method) in ['morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($filling.method_choice.training_cpgs)
                --training-cpgs '$filling.method_choice.training_cpgs'
            #end if
        #end if
        #if str($filling.method_choice.method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($filling.method_choice.max_iterations)
                --max-iterations '$filling.method_choice.max_iterations'
            #end if
        #end if
        #if str($filling.method_choice.method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            --tolerance '$filling.method_choice.tolerance'
        #end if
        #if str($filling.method_choice.method) in ['softimpute', 'svd', 'mf']
            #if str($filling.method_choice.rank)
                --rank '$filling.method_choice.rank'
            #end if
        #end if
        #if str($filling.method_choice.method) in ['softimpute', 'mf']
            #if str($filling.method_choice.shrinkage)
                --shrinkage '$filling.method_choice.shrinkage'
            #end if
        #end if
        #if str($filling.method_choice.method) in ['morel-rf', 'missforest']
            #if str($filling.method_choice.trees)
                --trees '$filling.method_choice.trees'
            #end if
        #end if
        #if str($filling.method_choice.method) in ['morel-rf', 'missforest']
            --max-depth '$filling.method_choice.max_depth'
        #end if
        #if str($filling.method_choice.method) in ['morel-rf', 'missforest']
            --leaf-size '$filling.method_choice.leaf_size'
        #end if
        #if str($filling.method_choice.method) in ['morel-svr']
            --svr-cost '$filling.method_choice.svr_cost'
        #end if
        #if str($filling.method_choice.method) in ['morel-svr']
            --svr-margin '$filling.method_choice.svr_margin'
        #end if
        #if str($filling.method_choice.method) in ['morel-dnn']
            --epochs '$filling.method_choice.epochs'
        #end if
        #if str($filling.method_choice.method) in ['morel-dnn']
            --batch-size '$filling.method_choice.batch_size'
        #end if
        #if str($filling.method_choice.method) in ['morel-dnn']
            $filling.method_choice.save_model
        #end if
        #if str($filling.method_choice.method) in ['morel-dnn']
            #if $filling.method_choice.model
                --model 'model.${filling.method_choice.model.ext}'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method)
            --sporadic-method '$filling.sporadic_method_choice.sporadic_method'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['osmi', 'osmi-island']
            $filling.sporadic_method_choice.ignore_strand
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['constant']
            --fill-value '$filling.sporadic_method_choice.fill_value'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'window']
            #if str($filling.sporadic_method_choice.axis)
                --axis '$filling.sporadic_method_choice.axis'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['window']
            --window-size '$filling.sporadic_method_choice.window_size'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn']
            #if str($filling.sporadic_method_choice.neighbours)
                --neighbours '$filling.sporadic_method_choice.neighbours'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['genomic-knn']
            --max-distance '$filling.sporadic_method_choice.max_distance'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['genomic-knn']
            $filling.sporadic_method_choice.same_region
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($filling.sporadic_method_choice.training_cpgs)
                --training-cpgs '$filling.sporadic_method_choice.training_cpgs'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            #if str($filling.sporadic_method_choice.max_iterations)
                --max-iterations '$filling.sporadic_method_choice.max_iterations'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf']
            --tolerance '$filling.sporadic_method_choice.tolerance'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['softimpute', 'svd', 'mf']
            #if str($filling.sporadic_method_choice.rank)
                --rank '$filling.sporadic_method_choice.rank'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['softimpute', 'mf']
            #if str($filling.sporadic_method_choice.shrinkage)
                --shrinkage '$filling.sporadic_method_choice.shrinkage'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['missforest']
            #if str($filling.sporadic_method_choice.trees)
                --trees '$filling.sporadic_method_choice.trees'
            #end if
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['missforest']
            --max-depth '$filling.sporadic_method_choice.max_depth'
        #end if
        #if str($filling.sporadic_method_choice.sporadic_method) in ['missforest']
            --leaf-size '$filling.sporadic_method_choice.leaf_size'
        #end if
        --seed '$filling.seed'
    </token>
    <xml name="clocks_form">
        <expand macro="samples"/>
        <expand macro="clocks"/>
        <expand macro="tissue"/>
        <expand macro="coefficients"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="reference"/>
        <expand macro="scoring_2"/>
        <expand macro="cell_types"/>
        <expand macro="filling_3"/>
        <expand macro="batches"/>
        <expand macro="bridging"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions_2"/>
    </xml>
    <token name="@CLOCKS_FORM_LINKS@">
        @SAMPLES_LINKS@
        @COEFFICIENTS_LINKS@
        @ANNOTATION_LINKS@
        @REFERENCE_LINKS@
        @CELL_TYPES_LINKS@
        @FILLING_LINKS_2@
        @BRIDGING_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS_2@
    </token>
    <token name="@CLOCKS_FORM_ARGUMENTS@">
        @SCORING_ARGUMENTS_2@
        @CELL_TYPES_ARGUMENTS@
        @FILLING_ARGUMENTS_3@
        @BATCHES_ARGUMENTS@
        @BRIDGING_ARGUMENTS@
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_2@
        @SAMPLES_ARGUMENTS@
        @CLOCKS_ARGUMENTS@
        @TISSUE_ARGUMENTS@
        @COEFFICIENTS_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
        @REFERENCE_ARGUMENTS@
    </token>
    <xml name="qc_form">
        <expand macro="samples"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="bridging"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions_2"/>
    </xml>
    <token name="@QC_FORM_LINKS@">
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @BRIDGING_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS_2@
    </token>
    <token name="@QC_FORM_ARGUMENTS@">
        @BRIDGING_ARGUMENTS@
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_2@
        @SAMPLES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
    </token>
    <xml name="clock_scores">
        <param argument="--clock-scores" type="data" format="@TABLE_FORMATS@" optional="true" label="Clock scores" help="The table from 'methylfill clocks', to show in the report."/>
    </xml>
    <token name="@CLOCK_SCORES_LINKS@">
        #if $clock_scores
            $link($clock_scores, 'clock_scores')
        #end if
    </token>
    <token name="@CLOCK_SCORES_ARGUMENTS@">
        #if $clock_scores
            --clock-scores 'clock_scores.${clock_scores.ext}'
        #end if
    </token>
    <xml name="cpg_tests">
        <param argument="--cpg-tests" type="data" format="@TABLE_FORMATS@" optional="true" label="Tests of CpGs" help="The table from 'methylfill associate', to show in the report."/>
    </xml>
    <token name="@CPG_TESTS_LINKS@">
        #if $cpg_tests
            $link($cpg_tests, 'cpg_tests')
        #end if
    </token>
    <token name="@CPG_TESTS_ARGUMENTS@">
        #if $cpg_tests
            --cpg-tests 'cpg_tests.${cpg_tests.ext}'
        #end if
    </token>
    <xml name="positions_3">
        <section name="positions" title="More on the genome">
            <expand macro="annotation"/>
            <expand macro="islands"/>
            <expand macro="genome"/>
            <expand macro="target"/>
            <expand macro="probes_only"/>
            <expand macro="annotation_dir"/>
        </section>
    </xml>
    <token name="@POSITIONS_LINKS_3@">
        #if $positions.annotation
            $link($positions.annotation, 'annotation')
        #end if
        #if $positions.islands
            $link($positions.islands, 'islands')
        #end if
        #if $positions.target_choice.target == 'file'
            $link($positions.target_choice.target_file[0], 'target')
        #end if
    </token>
    <token name="@POSITIONS_ARGUMENTS_3@">
        #if $positions.annotation
            --annotation 'annotation.${positions.annotation.ext}'
        #end if
        #if $positions.islands
            --islands 'islands.${positions.islands.ext}'
        #end if
        #if str($positions.genome)
            --genome '$positions.genome'
        #end if
        #if str($positions.target_choice.target) in ['27k', '450k', 'epicv1', 'epicv2', 'msa', 'mm285', 'mammal40']
            --target '$positions.target_choice.target'
        #end if
        #if $positions.target_choice.target == 'file'
            --target 'target.${positions.target_choice.target_file[0].ext}'
        #end if
        $positions.probes_only
        #if $positions.annotation_dir != 'none'
            --annotation-dir '$positions.annotation_dir.fields.path'
        #end if
    </token>
    <xml name="report_form">
        <expand macro="clock_scores"/>
        <expand macro="cpg_tests"/>
        <expand macro="samples"/>
        <expand macro="cell_types"/>
        <expand macro="bridging"/>
        <expand macro="reading"/>
        <expand macro="positions_3"/>
    </xml>
    <token name="@REPORT_FORM_LINKS@">
        @CLOCK_SCORES_LINKS@
        @CPG_TESTS_LINKS@
        @SAMPLES_LINKS@
        @CELL_TYPES_LINKS@
        @BRIDGING_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS_3@
    </token>
    <token name="@REPORT_FORM_ARGUMENTS@">
        @CELL_TYPES_ARGUMENTS@
        @BRIDGING_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_3@
        @CLOCK_SCORES_ARGUMENTS@
        @CPG_TESTS_ARGUMENTS@
        @SAMPLES_ARGUMENTS@
    </token>
    <xml name="methods">
        <param argument="--methods" type="select" multiple="true" optional="true" label="Methods to compare" help="Leave this empty to compare boost with the usual methods for each kind of gap.">
            <option value="boost">boost: Other samples, neighbours and a reference, with error bars</option>
            <option value="osmi">osmi: The nearest measured CpG on the same chromosome and strand</option>
            <option value="osmi-island">osmi-island: As osmi, but searching the CpG's own island first</option>
            <option value="morel-rf">morel-rf: A random forest from the platforms that have the CpG</option>
            <option value="morel-knn">morel-knn: The most similar CpGs on the platforms that have the CpG</option>
            <option value="morel-svr">morel-svr: Linear support-vector regression on the platforms that have the CpG</option>
            <option value="morel-dnn">morel-dnn: A neural network from the platforms that have the CpG</option>
            <option value="mean">mean: The mean of the CpG across samples</option>
            <option value="median">median: The median of the CpG across samples</option>
            <option value="min">min: The lowest value of the CpG</option>
            <option value="max">max: The highest value of the CpG</option>
            <option value="ffill">ffill: The value in the previous sample that has one</option>
            <option value="bfill">bfill: The value in the next sample that has one</option>
            <option value="random">random: A seeded draw from the CpG's measured values</option>
            <option value="constant">constant: One fixed value</option>
            <option value="window">window: The mean of a sliding window along the genome</option>
            <option value="genomic-knn">genomic-knn: The mean of the measured CpGs close by on each side</option>
            <option value="knn">knn: The mean of the most similar samples</option>
            <option value="fknn">fknn: As knn, weighted by inverse distance</option>
            <option value="ref-knn">ref-knn: The mean of the most similar samples of a reference</option>
            <option value="cpg-knn">cpg-knn: The mean of the most similar CpGs</option>
            <option value="em">em: Expectation-maximisation for a multivariate normal over samples</option>
            <option value="buck">buck: Iterated least squares of each sample on the others</option>
            <option value="iterative">iterative: Chained Bayesian ridge regressions</option>
            <option value="missforest">missforest: Iterated random forests</option>
            <option value="softimpute">softimpute: Soft-thresholded SVD</option>
            <option value="svd">svd: Iterated SVD of a fixed rank</option>
            <option value="nnm">nnm: Nuclear-norm minimisation</option>
            <option value="mf">mf: Penalised matrix factorisation</option>
            <option value="methylimp">methylimp: Regression of the CpG's logit on all complete CpGs</option>
        </param>
    </xml>
    <token name="@METHODS_ARGUMENTS@">
        #if $methods
            --methods '$methods'
        #end if
    </token>
    <xml name="protocols">
        <param argument="--protocols" type="select" multiple="true" optional="false" label="How to hide values" help="Each one that you choose is a separate experiment.">
            <option value="gaps" selected="true">Like the gaps in my own data</option>
            <option value="random">Scattered cells</option>
            <option value="blocks">Whole CpGs in half of the samples</option>
            <option value="single">In one sample, taken alone</option>
            <option value="grid">With various numbers of samples and CpGs</option>
            <option value="density">In arrays thinned to fewer CpGs</option>
            <option value="platform">The CpGs that another platform lacks (give its list under 'More on hiding values')</option>
        </param>
    </xml>
    <token name="@PROTOCOLS_ARGUMENTS@">
        #if $protocols
            --protocols '$protocols'
        #end if
    </token>
    <xml name="hide">
        <param argument="--hide" type="float" value="0.1" min="0.001" max="0.9" label="Share of the measured values to hide" help="0.1 hides one value in ten."/>
    </xml>
    <token name="@HIDE_ARGUMENTS@">
        --hide '$hide'
    </token>
    <xml name="rank_by">
        <param argument="--rank-by" type="select" label="Rank methods by" help="The measure that orders the methods.">
            <option value="mae" selected="true">Mean absolute error</option>
            <option value="rmse">Root mean squared error</option>
            <option value="rae">Relative absolute error</option>
            <option value="r2">R²</option>
        </param>
    </xml>
    <xml name="block_shares">
        <param argument="--block-shares" type="text" value="0.1,0.3,0.5" optional="false" label="Block shares" help="Shares of the CpGs that the blocks protocol hides.">
            <validator type="regex" message="Give numbers, separated by commas">^[0-9., ]+$</validator>
        </param>
    </xml>
    <xml name="grid_samples">
        <param argument="--grid-samples" type="text" value="1,2,5,10,50,100,500,1000,1500" optional="false" label="Grid samples" help="Numbers of samples for the grid protocol.">
            <validator type="regex" message="Give numbers, separated by commas">^[0-9., ]+$</validator>
        </param>
    </xml>
    <xml name="grid_cpgs">
        <param argument="--grid-cpgs" type="text" value="400,1000,3000,5000" optional="false" label="Grid CpGs" help="Numbers of CpGs for the grid protocol.">
            <validator type="regex" message="Give numbers, separated by commas">^[0-9., ]+$</validator>
        </param>
    </xml>
    <xml name="densities">
        <param argument="--densities" type="text" value="1,0.5,0.25,0.1" optional="false" label="Densities" help="Shares of the CpGs that the density protocol keeps.">
            <validator type="regex" message="Give numbers, separated by commas">^[0-9., ]+$</validator>
        </param>
    </xml>
    <xml name="keep_cpgs">
        <param argument="--keep-cpgs" type="data" format="@TABLE_FORMATS@" optional="true" label="CpGs of the other platform" help="For the platform protocol: a list of the CpGs of the platform to imitate."/>
    </xml>
    <xml name="single_samples">
        <param argument="--single-samples" type="integer" value="3" min="1" label="Single samples" help="Samples that the single and density protocols try."/>
    </xml>
    <xml name="repeats">
        <param argument="--repeats" type="integer" value="1" min="1" max="1000" label="Repeats" help="Times to repeat each experiment, hiding other values."/>
    </xml>
    <xml name="split_column">
        <param argument="--split-column" type="text" optional="true" label="Split column" help="Hide blocks in one group of this sheet column, and not in a random half of the samples.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="compare_column">
        <param argument="--compare-column" type="text" optional="true" label="Compare column" help="Sheet column whose groups define differentially methylated CpGs. Default: group, if there is one.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="complete_truth">
        <param argument="--complete-truth" type="boolean" truevalue="--complete-truth" falsevalue="" checked="false" label="Use complete cases only" help="Evaluate on the complete cases only, as the OSMI paper does."/>
    </xml>
    <xml name="equal_loadings">
        <param argument="--equal-loadings" type="boolean" truevalue="--equal-loadings" falsevalue="" checked="false" label="Equal loadings" help="Reliability model: fit one loading for all methods, and not one each."/>
    </xml>
    <xml name="correlated_methods">
        <param argument="--correlated-methods" type="text" optional="true" label="Correlated methods" help="Reliability model: pairs of methods whose errors may covary, such as knn+buck,osmi+cpg-knn.">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <xml name="max_cells">
        <param argument="--max-cells" type="integer" value="2000000" min="1000" label="Most cells to use" help="Larger matrices are cut down to about this many cells."/>
    </xml>
    <xml name="evaluating">
        <section name="evaluating" title="More on hiding values">
            <expand macro="rank_by"/>
            <expand macro="block_shares"/>
            <expand macro="grid_samples"/>
            <expand macro="grid_cpgs"/>
            <expand macro="densities"/>
            <expand macro="keep_cpgs"/>
            <expand macro="single_samples"/>
            <expand macro="repeats"/>
            <expand macro="split_column"/>
            <expand macro="compare_column"/>
            <expand macro="complete_truth"/>
            <expand macro="equal_loadings"/>
            <expand macro="correlated_methods"/>
            <expand macro="max_cells"/>
        </section>
    </xml>
    <token name="@EVALUATING_LINKS@">
        #if $evaluating.keep_cpgs
            $link($evaluating.keep_cpgs, 'keep_cpgs')
        #end if
    </token>
    <token name="@EVALUATING_ARGUMENTS@">
        --rank-by '$evaluating.rank_by'
        --block-shares '$evaluating.block_shares'
        --grid-samples '$evaluating.grid_samples'
        --grid-cpgs '$evaluating.grid_cpgs'
        --densities '$evaluating.densities'
        #if $evaluating.keep_cpgs
            --keep-cpgs 'keep_cpgs.${evaluating.keep_cpgs.ext}'
        #end if
        --single-samples '$evaluating.single_samples'
        --repeats '$evaluating.repeats'
        #if str($evaluating.split_column)
            --split-column=#echo shlex.quote(str($evaluating.split_column))#
        #end if
        #if str($evaluating.compare_column)
            --compare-column=#echo shlex.quote(str($evaluating.compare_column))#
        #end if
        $evaluating.complete_truth
        $evaluating.equal_loadings
        #if str($evaluating.correlated_methods)
            --correlated-methods=#echo shlex.quote(str($evaluating.correlated_methods))#
        #end if
        --max-cells '$evaluating.max_cells'
    </token>
    <xml name="sporadic_method_settings_2">
        <when value=""/>
        <when value="boost"/>
        <when value="osmi"/>
        <when value="osmi-island"/>
        <when value="mean"/>
        <when value="median"/>
        <when value="min"/>
        <when value="max"/>
        <when value="ffill"/>
        <when value="bfill"/>
        <when value="random"/>
        <when value="constant"/>
        <when value="window"/>
        <when value="genomic-knn"/>
        <when value="knn"/>
        <when value="fknn"/>
        <when value="ref-knn"/>
        <when value="cpg-knn"/>
        <when value="em"/>
        <when value="buck"/>
        <when value="iterative"/>
        <when value="missforest"/>
        <when value="softimpute"/>
        <when value="svd"/>
        <when value="nnm"/>
        <when value="mf"/>
        <when value="methylimp"/>
    </xml>
    <xml name="sporadic_method_2">
        <conditional name="sporadic_method_choice">
            <param argument="--sporadic-method" type="select" label="Another method for the sporadic gaps" help="The MOREL methods use buck for them by default. A setting that both methods have applies to both; the main method's wins.">
                <option value="" selected="true">No</option>
                <option value="boost">boost: Other samples, neighbours and a reference, with error bars</option>
                <option value="osmi">osmi: The nearest measured CpG on the same chromosome and strand</option>
                <option value="osmi-island">osmi-island: As osmi, but searching the CpG's own island first</option>
                <option value="mean">mean: The mean of the CpG across samples</option>
                <option value="median">median: The median of the CpG across samples</option>
                <option value="min">min: The lowest value of the CpG</option>
                <option value="max">max: The highest value of the CpG</option>
                <option value="ffill">ffill: The value in the previous sample that has one</option>
                <option value="bfill">bfill: The value in the next sample that has one</option>
                <option value="random">random: A seeded draw from the CpG's measured values</option>
                <option value="constant">constant: One fixed value</option>
                <option value="window">window: The mean of a sliding window along the genome</option>
                <option value="genomic-knn">genomic-knn: The mean of the measured CpGs close by on each side</option>
                <option value="knn">knn: The mean of the most similar samples</option>
                <option value="fknn">fknn: As knn, weighted by inverse distance</option>
                <option value="ref-knn">ref-knn: The mean of the most similar samples of a reference</option>
                <option value="cpg-knn">cpg-knn: The mean of the most similar CpGs</option>
                <option value="em">em: Expectation-maximisation for a multivariate normal over samples</option>
                <option value="buck">buck: Iterated least squares of each sample on the others</option>
                <option value="iterative">iterative: Chained Bayesian ridge regressions</option>
                <option value="missforest">missforest: Iterated random forests</option>
                <option value="softimpute">softimpute: Soft-thresholded SVD</option>
                <option value="svd">svd: Iterated SVD of a fixed rank</option>
                <option value="nnm">nnm: Nuclear-norm minimisation</option>
                <option value="mf">mf: Penalised matrix factorisation</option>
                <option value="methylimp">methylimp: Regression of the CpG's logit on all complete CpGs</option>
            </param>
            <expand macro="sporadic_method_settings_2"/>
        </conditional>
    </xml>
    <xml name="ignore_strand_2">
        <param argument="--ignore-strand" type="boolean" truevalue="--ignore-strand" falsevalue="" checked="false" label="Ignore strand" help="osmi, osmi-island: take the nearest CpG on either strand."/>
    </xml>
    <xml name="fill_value_2">
        <param argument="--fill-value" type="float" value="0.5" min="0" max="1" label="Fill value" help="constant: the beta value to put in every gap."/>
    </xml>
    <xml name="window_size_2">
        <param argument="--window-size" type="integer" value="5" min="2" max="1000000" label="Window size" help="window: how many values it spans, the gap included."/>
    </xml>
    <xml name="neighbours_2">
        <param argument="--neighbours" type="integer" min="1" max="1000" optional="true" label="Neighbours" help="The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side for genomic-knn, and chosen from the data for the others."/>
    </xml>
    <xml name="max_distance_2">
        <param argument="--max-distance" type="integer" value="100" min="1" max="1000000000" label="Greatest distance" help="genomic-knn: the farthest neighbour, in base pairs."/>
    </xml>
    <xml name="same_region_2">
        <param argument="--same-region" type="boolean" truevalue="--same-region" falsevalue="" checked="false" label="Same region" help="genomic-knn: use only neighbours in the same island, shore, shelf or open sea."/>
    </xml>
    <xml name="max_iterations_2">
        <param argument="--max-iterations" type="integer" min="1" optional="true" label="Most rounds" help="Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others."/>
    </xml>
    <xml name="tolerance_2">
        <param argument="--tolerance" type="float" value="0.001" min="0" max="1" label="Tolerance" help="Methods that iterate: stop when a round moves the filled values by less (RMS)."/>
    </xml>
    <xml name="rank_2">
        <param argument="--rank" type="integer" min="1" optional="true" label="Rank" help="svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data."/>
    </xml>
    <xml name="shrinkage_2">
        <param argument="--shrinkage" type="float" min="1e-06" max="1" optional="true" label="Shrinkage" help="softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data."/>
    </xml>
    <xml name="max_depth_2">
        <param argument="--max-depth" type="integer" value="30" min="1" max="1000" label="Tree depth" help="morel-rf, missforest: the greatest depth of a tree."/>
    </xml>
    <xml name="leaf_size_2">
        <param argument="--leaf-size" type="integer" value="5" min="1" max="1000000" label="Leaf size" help="morel-rf, missforest: the fewest CpGs in a leaf."/>
    </xml>
    <xml name="svr_cost_2">
        <param argument="--svr-cost" type="float" value="1.0" min="1e-06" max="1000000" label="Cost" help="morel-svr: the cost of errors, C."/>
    </xml>
    <xml name="svr_margin_2">
        <param argument="--svr-margin" type="float" value="0.0" min="0" max="1" label="Margin" help="morel-svr: errors below this are free (epsilon)."/>
    </xml>
    <xml name="epochs_2">
        <param argument="--epochs" type="integer" value="100" min="1" label="Epochs" help="morel-dnn: the most passes over the training CpGs."/>
    </xml>
    <xml name="batch_size_2">
        <param argument="--batch-size" type="integer" value="256" min="1" max="100000" label="Batch size" help="morel-dnn: CpGs in each training step."/>
    </xml>
    <xml name="filling_4">
        <section name="filling" title="More on filling">
            <expand macro="sporadic_method_2"/>
            <expand macro="reference"/>
            <expand macro="denoise"/>
            <expand macro="seed"/>
            <expand macro="ignore_strand_2"/>
            <expand macro="fill_value_2"/>
            <expand macro="axis"/>
            <expand macro="window_size_2"/>
            <expand macro="neighbours_2"/>
            <expand macro="max_distance_2"/>
            <expand macro="same_region_2"/>
            <expand macro="training_cpgs"/>
            <expand macro="max_iterations_2"/>
            <expand macro="tolerance_2"/>
            <expand macro="rank_2"/>
            <expand macro="shrinkage_2"/>
            <expand macro="trees"/>
            <expand macro="max_depth_2"/>
            <expand macro="leaf_size_2"/>
            <expand macro="svr_cost_2"/>
            <expand macro="svr_margin_2"/>
            <expand macro="epochs_2"/>
            <expand macro="batch_size_2"/>
        </section>
    </xml>
    <token name="@FILLING_ARGUMENTS_4@">
        #if str($filling.sporadic_method_choice.sporadic_method)
            --sporadic-method '$filling.sporadic_method_choice.sporadic_method'
        #end if
        #if str($filling.reference_choice.reference) in ['atlas', 'blood', 'none']
            --reference '$filling.reference_choice.reference'
        #end if
        #if $filling.reference_choice.reference == 'file'
            --reference 'reference.${filling.reference_choice.reference_file[0].ext}'
        #end if
        $filling.denoise
        --seed '$filling.seed'
        $filling.ignore_strand
        --fill-value '$filling.fill_value'
        #if str($filling.axis)
            --axis '$filling.axis'
        #end if
        --window-size '$filling.window_size'
        #if str($filling.neighbours)
            --neighbours '$filling.neighbours'
        #end if
        --max-distance '$filling.max_distance'
        $filling.same_region
        #if str($filling.training_cpgs)
            --training-cpgs '$filling.training_cpgs'
        #end if
        #if str($filling.max_iterations)
            --max-iterations '$filling.max_iterations'
        #end if
        --tolerance '$filling.tolerance'
        #if str($filling.rank)
            --rank '$filling.rank'
        #end if
        #if str($filling.shrinkage)
            --shrinkage '$filling.shrinkage'
        #end if
        #if str($filling.trees)
            --trees '$filling.trees'
        #end if
        --max-depth '$filling.max_depth'
        --leaf-size '$filling.leaf_size'
        --svr-cost '$filling.svr_cost'
        --svr-margin '$filling.svr_margin'
        --epochs '$filling.epochs'
        --batch-size '$filling.batch_size'
    </token>
    <xml name="evaluate_form">
        <expand macro="samples"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="methods"/>
        <expand macro="protocols"/>
        <expand macro="hide"/>
        <expand macro="evaluating"/>
        <expand macro="filling_4"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions_2"/>
    </xml>
    <token name="@EVALUATE_FORM_LINKS@">
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @EVALUATING_LINKS@
        @FILLING_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS_2@
    </token>
    <token name="@EVALUATE_FORM_ARGUMENTS@">
        @EVALUATING_ARGUMENTS@
        @FILLING_ARGUMENTS_4@
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_2@
        @SAMPLES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
        @METHODS_ARGUMENTS@
        @PROTOCOLS_ARGUMENTS@
        @HIDE_ARGUMENTS@
    </token>
    <xml name="positions_4">
        <section name="positions" title="More on the genome">
            <expand macro="genome"/>
            <expand macro="probes_only"/>
        </section>
    </xml>
    <token name="@POSITIONS_ARGUMENTS_4@">
        #if str($positions.genome)
            --genome '$positions.genome'
        #end if
        $positions.probes_only
    </token>
    <xml name="import_form">
        <expand macro="samples"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="target"/>
        <expand macro="filters"/>
        <expand macro="reading"/>
        <expand macro="positions_4"/>
    </xml>
    <token name="@IMPORT_FORM_LINKS@">
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @TARGET_LINKS@
        @READING_LINKS@
    </token>
    <token name="@IMPORT_FORM_ARGUMENTS@">
        @FILTERS_ARGUMENTS@
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_4@
        @SAMPLES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
        @TARGET_ARGUMENTS@
    </token>
    <xml name="layer">
        <param argument="--layer" type="select" label="What to write" help="Errors and intervals belong to filled values.">
            <option value="betas" selected="true">Beta values</option>
            <option value="measured">Measured values alone, with NA where one was filled</option>
            <option value="harmonised">Beta values corrected for the bias between platforms</option>
            <option value="source">Where each value came from</option>
            <option value="error">Standard errors</option>
            <option value="lower">Lower ends of the 90% intervals</option>
            <option value="upper">Upper ends of the 90% intervals</option>
        </param>
    </xml>
    <token name="@LAYER_ARGUMENTS@">
        --layer '$layer'
    </token>
    <xml name="scale_2">
        <param argument="--scale" type="select" label="Scale" help="Write betas or M-values.">
            <option value="beta" selected="true">Beta values</option>
            <option value="m">M-values</option>
        </param>
    </xml>
    <token name="@SCALE_ARGUMENTS@">
        --scale '$scale'
    </token>
    <xml name="bridging_2">
        <section name="bridging" title="Bias between platforms">
            <expand macro="baseline_platform"/>
            <expand macro="offsets"/>
        </section>
    </xml>
    <token name="@BRIDGING_ARGUMENTS_2@">
        #if str($bridging.baseline_platform)
            --baseline-platform=#echo shlex.quote(str($bridging.baseline_platform))#
        #end if
        #if $bridging.offsets
            --offsets 'offsets.${bridging.offsets.ext}'
        #end if
    </token>
    <xml name="reading_2">
        <section name="reading" title="How to read the files">
            <expand macro="samples"/>
            <expand macro="ignore_extra_samples"/>
            <expand macro="values"/>
            <expand macro="samples_in"/>
            <expand macro="zeros"/>
            <expand macro="detection_p"/>
            <expand macro="detection_p_values"/>
            <expand macro="filled_as_measured"/>
            <expand macro="min_depth"/>
            <expand macro="coordinates"/>
            <expand macro="fasta"/>
        </section>
    </xml>
    <token name="@READING_LINKS_2@">
        #if $reading.samples
            $link($reading.samples, 'samples')
        #end if
        #if $reading.detection_p_values
            $link($reading.detection_p_values, 'detection_p_values')
        #end if
        #if $reading.fasta
            $link($reading.fasta, 'fasta')
        #end if
    </token>
    <token name="@READING_ARGUMENTS_2@">
        #if $reading.samples
            --samples 'samples.${reading.samples.ext}'
        #end if
        $reading.ignore_extra_samples
        --values '$reading.values'
        --samples-in '$reading.samples_in'
        --zeros '$reading.zeros'
        #if str($reading.detection_p)
            --detection-p '$reading.detection_p'
        #end if
        #if $reading.detection_p_values
            --detection-p-values 'detection_p_values.${reading.detection_p_values.ext}'
        #end if
        $reading.filled_as_measured
        --min-depth '$reading.min_depth'
        --coordinates '$reading.coordinates'
        #if $reading.fasta
            --fasta 'fasta.${reading.fasta.ext}'
        #end if
    </token>
    <xml name="positions_5">
        <section name="positions" title="More on the genome">
            <expand macro="annotation"/>
            <expand macro="genome"/>
            <expand macro="target"/>
            <expand macro="probes_only"/>
            <expand macro="annotation_dir"/>
        </section>
    </xml>
    <token name="@POSITIONS_LINKS_4@">
        #if $positions.annotation
            $link($positions.annotation, 'annotation')
        #end if
        #if $positions.target_choice.target == 'file'
            $link($positions.target_choice.target_file[0], 'target')
        #end if
    </token>
    <token name="@POSITIONS_ARGUMENTS_5@">
        #if $positions.annotation
            --annotation 'annotation.${positions.annotation.ext}'
        #end if
        #if str($positions.genome)
            --genome '$positions.genome'
        #end if
        #if str($positions.target_choice.target) in ['27k', '450k', 'epicv1', 'epicv2', 'msa', 'mm285', 'mammal40']
            --target '$positions.target_choice.target'
        #end if
        #if $positions.target_choice.target == 'file'
            --target 'target.${positions.target_choice.target_file[0].ext}'
        #end if
        $positions.probes_only
        #if $positions.annotation_dir != 'none'
            --annotation-dir '$positions.annotation_dir.fields.path'
        #end if
    </token>
    <xml name="export_form">
        <expand macro="layer"/>
        <expand macro="scale_2"/>
        <expand macro="bridging_2"/>
        <expand macro="reading_2"/>
        <expand macro="positions_5"/>
    </xml>
    <token name="@EXPORT_FORM_LINKS@">
        @BRIDGING_LINKS@
        @READING_LINKS_2@
        @POSITIONS_LINKS_4@
    </token>
    <token name="@EXPORT_FORM_ARGUMENTS@">
        @BRIDGING_ARGUMENTS_2@
        @READING_ARGUMENTS_2@
        @POSITIONS_ARGUMENTS_5@
        @LAYER_ARGUMENTS@
        @SCALE_ARGUMENTS@
    </token>
    <token name="@ISLANDS_LINKS@">
        #if $islands
            $link($islands, 'islands')
        #end if
    </token>
    <token name="@ISLANDS_ARGUMENTS@">
        #if $islands
            --islands 'islands.${islands.ext}'
        #end if
    </token>
    <token name="@GENOME_ARGUMENTS@">
        #if str($genome)
            --genome '$genome'
        #end if
    </token>
    <xml name="positions_6">
        <section name="positions" title="More on the genome">
            <expand macro="target"/>
            <expand macro="probes_only"/>
        </section>
    </xml>
    <token name="@POSITIONS_LINKS_5@">
        #if $positions.target_choice.target == 'file'
            $link($positions.target_choice.target_file[0], 'target')
        #end if
    </token>
    <token name="@POSITIONS_ARGUMENTS_6@">
        #if str($positions.target_choice.target) in ['27k', '450k', 'epicv1', 'epicv2', 'msa', 'mm285', 'mammal40']
            --target '$positions.target_choice.target'
        #end if
        #if $positions.target_choice.target == 'file'
            --target 'target.${positions.target_choice.target_file[0].ext}'
        #end if
        $positions.probes_only
    </token>
    <xml name="annotate_form">
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="islands"/>
        <expand macro="genome"/>
        <expand macro="reading_2"/>
        <expand macro="positions_6"/>
    </xml>
    <token name="@ANNOTATE_FORM_LINKS@">
        @ANNOTATION_LINKS@
        @ISLANDS_LINKS@
        @READING_LINKS_2@
        @POSITIONS_LINKS_5@
    </token>
    <token name="@ANNOTATE_FORM_ARGUMENTS@">
        @READING_ARGUMENTS_2@
        @POSITIONS_ARGUMENTS_6@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
        @ISLANDS_ARGUMENTS@
        @GENOME_ARGUMENTS@
    </token>
    <xml name="donors">
        <param argument="--donors" type="integer" value="64" min="1" max="512" label="Most samples to keep" help="A larger panel takes more memory and time."/>
    </xml>
    <token name="@DONORS_ARGUMENTS@">
        --donors '$donors'
    </token>
    <xml name="reference_build_form">
        <expand macro="samples"/>
        <expand macro="annotation_dir"/>
        <expand macro="annotation"/>
        <expand macro="donors"/>
        <expand macro="reading"/>
        <expand macro="positions_2"/>
    </xml>
    <token name="@REFERENCE_BUILD_FORM_LINKS@">
        @SAMPLES_LINKS@
        @ANNOTATION_LINKS@
        @READING_LINKS@
        @POSITIONS_LINKS_2@
    </token>
    <token name="@REFERENCE_BUILD_FORM_ARGUMENTS@">
        @READING_ARGUMENTS@
        @POSITIONS_ARGUMENTS_2@
        @SAMPLES_ARGUMENTS@
        @ANNOTATION_DIR_ARGUMENTS@
        @ANNOTATION_ARGUMENTS@
        @DONORS_ARGUMENTS@
    </token>
</macros>
