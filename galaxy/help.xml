<macros>
    <!-- The help of each tool. A tool without any shows its stage's summary. -->
    <token name="@HELP_INPUTS@"><![CDATA[
**Data that it reads**

- A table of beta values with a row for each CpG and a column for each sample, or the other way round: tab- or
  comma-separated, Excel, Parquet or h5ad. An empty cell or ``NA`` is a missing value.
- IDATs, as one collection with both the ``_Grn`` and the ``_Red`` file of each sample, or as GEO's ``_RAW.tar``.
- R files (``.rds`` and ``.RData``) that hold a matrix, a SummarizedExperiment or one of minfi's sets.
- GEO series matrices, GenomeStudio reports and GDC files.
- Sequencing calls from Bismark, MethylDackel, modkit or methylKit.

Where each file is one sample, put the files in a collection: each sample takes the name of its element. Files from
different platforms, such as 450K and EPIC, are joined on the CpG. Your data do not leave this server.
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
If the report looks like source code or unformatted text, this server does not display HTML from this tool. Download the
report, unzip it, and open the page in your browser. *Summary and warnings* has the main points too.
    ]]></token>

    <token name="@ANNOTATE_HELP@"><![CDATA[
**What it does**

Looks up where each CpG of your data lies: its chromosome and position, and whether it is in a CpG island, on its shore
(within 2 kb), on its shelf (within 4 kb) or in the open sea. Nearby CpGs tend to be methylated alike, so the filling
tools do better when they know this.

**The result** is a table with a row for each CpG. Give it to the other tools as *Your own CpG positions*.

Sequencing data carry their own positions. For their islands, choose the genome build.
    ]]></token>

    <token name="@ASSOCIATE_HELP@"><![CDATA[
**What it does**

Finds the CpGs that go with a trait, such as a diagnosis or age. An ordinary test on a filled table finds many false
hits, because filled values vary less than measured ones. This test stays valid whatever is missing or was filled.

Give your data or the *Filled matrix*, a sample sheet, and the name of the sheet's column to test.

**Results**

- *Tests of CpGs* has a row for each CpG, with the ``effect``, its standard error ``se``, the p-value ``p`` and the
  false discovery rate ``q``. A CpG that cannot be tested has a reason instead.
- *Summary and warnings*: read the warnings before you use the results.

For Manhattan and Q-Q plots, give the table to **methylfill report**.
    ]]></token>

    <token name="@CELLS_HELP@"><![CDATA[
**What it does**

Blood is a mixture of cell types, each methylated in its own way, so a change in the mixture can pass for a finding.
This tool estimates each sample's mixture from marker CpGs. It uses only the markers that were measured.

**The result** has a row for each sample and cell type, with the ``fraction`` and the ends of its interval.
    ]]></token>

    <token name="@CLOCKS_HELP@"><![CDATA[
**What it does**

An epigenetic clock estimates age, or the pace of ageing, from the methylation of a fixed set of CpGs. This tool scores
published clocks, or your own. A clock's CpG that your data lack is filled, never counted as zero.

**Results**

- *Clock scores* has a row for each sample and clock. ``lower`` and ``upper`` show how far the filled CpGs could move
  the score; they do not cover the clock's own error. Where too few of a clock's CpGs were measured, there is no score,
  and ``note`` says why.
- *Age acceleration and accuracy* compares the scores with the ages in your sample sheet. 
- *Summary and warnings*: read the warnings before you use the scores.

Each clock was made for particular tissues, and some need a licence for commercial use: choose *Let me choose* to see
both. Please cite the clocks that you use; the report lists their papers.
    ]]></token>

    <token name="@EVALUATE_HELP@"><![CDATA[
**What it does**

Shows which filling method suits your data. It hides some of your measured values, lets each method restore them, and
compares the answers with the truth.

**Results**

- *Ranking of methods*: start here. ``mae`` is the mean error in beta values, so lower is better: 0.05 is five
  percentage points of methylation.
- *Errors by kind of CpG*: the same errors, split up, for example by CpG island or open sea.
- *Principal components*: whether filling moves the samples relative to each other.
- *Changes in clock scores*: how much filling changes each clock.
- *Further tables*: the reliability of each method's scores, where enough methods and samples were compared.

@HELP_INPUTS@
    ]]></token>

    <token name="@EXPORT_HELP@"><![CDATA[
**What it does**

Turns a methylfill matrix into a tab-separated table, with a row for each CpG and a column for each sample, for other
Galaxy tools, R or a spreadsheet.

Besides the beta values, it can write where each value came from (measured, or filled by which stage), the standard
error of each filled value, or the ends of the interval that should hold the true value nine times in ten.
    ]]></token>

    <token name="@IMPORT_HELP@"><![CDATA[
**What it does**

Reads your methylation files and joins them into one matrix, in the h5ad format that the other methylfill tools take.
Nothing is filled. This is the first step when you run the stages one by one; **methylfill run** does them all.

@HELP_INPUTS@
    ]]></token>

    <token name="@MOREL_HELP@"><![CDATA[
**What it does**

When you merge platforms, such as 450K and EPIC, each lacks CpGs that the other has. This tool predicts those CpGs from
the samples that do have them. It first fills any sporadic gaps that are still open.

The default method is the published MOREL random forest (Ma et al. 2026). *boost*, which **methylfill run** uses, is
usually more accurate; **methylfill evaluate** compares them on your own data.

@HELP_MATRIX@

@HELP_GAPS@
    ]]></token>

    <token name="@OSMI_HELP@"><![CDATA[
**What it does**

Fills every gap that is still open. It needs no other samples, so it works on a single one.

The default method is the published OSMI (Kemda Ngueda et al. 2025): a missing CpG takes the value of the nearest
measured one, so it needs CpG positions. *boost*, which **methylfill run** uses, also draws on a reference and is
usually much more accurate; **methylfill evaluate** compares them on your own data.

@HELP_MATRIX@

@HELP_GAPS@
    ]]></token>

    <token name="@QC_HELP@"><![CDATA[
**What it does**

Describes what is missing, without changing the data. It groups samples by the CpGs that they have, which shows their
platforms, counts each kind of gap, and warns of failed samples and of a sample sheet that disagrees with the data.

**Results**

- *Quality warnings*: read these first.
- *Sample sheet with platforms*: give it to the filling tools as their sample sheet. You may correct it first.
- *Quality tables*: the gaps by kind, by sample and by CpG, and what the platforms have in common.

For the same in pictures, use **methylfill report**.

@HELP_GAPS@
    ]]></token>

    <token name="@REFERENCE_BUILD_HELP@"><![CDATA[
**What it does**

A lone sample has no cohort to learn from, so methylfill compares it with a reference. The built-in one is an atlas
of several human tissues. This tool makes a reference from samples of your own tissue or species.

**The result** is a panel. In the other tools, set *Reference samples* to *A panel or matrix from my history* and choose
it. It holds the methylation values of individual samples, so share it only as you would share the cohort.

@HELP_INPUTS@
    ]]></token>

    <token name="@REPORT_HELP@"><![CDATA[
**What it does**

Writes one page about your data: what is missing and where, which platforms were found, and any warnings. For a filled
matrix it adds the methods that ran and how accurate they were on values hidden from them, and the clock scores if you
give them.

@HELP_REPORT@
    ]]></token>

    <token name="@RUN_HELP@"><![CDATA[
**What it does**

This is the tool to start with. It checks your DNA methylation data, fills the missing values, says how far each filled
value can be trusted, and scores epigenetic clocks. It works on one sample or thousands, from one platform or several.
The defaults suit most data: choose your files, add a sample sheet if you have one, and run it.

The built-in reference is an atlas of several human tissues. For one sample of a tissue that it lacks, make a reference
of that tissue with **methylfill reference build**.

The default method, *boost*, is methylfill's own. The papers below describe the ``osmi`` and ``morel`` methods; the
summary names the method that ran, so that you cite the right one.

**Results**

- *Summary and warnings*: start here, and read the warnings before you use the results.
- *Report*: what was missing, how well it could be filled, and the clock scores.
- *Clock scores*: a row for each sample and clock. ``lower`` and ``upper`` show how far the filled CpGs could move the score.
- *Age acceleration and accuracy*: the scores against the ages in your sample sheet, if it has them.
- *Tests of CpGs*, if you name a trait. Use these, and never test the filled table yourself: that finds false hits.
- *Further tables*: cell fractions, changes between visits and the offsets between platforms, where your data allow them.
- *Filled table*: a row for each CpG and a column for each sample, for scores, clustering and prediction.
- *Filled matrix*: the same values as h5ad, with the source and standard error of each. Measured values are never changed.
- *Quality tables*: the gaps in each sample and CpG, and the platforms that were found.

@HELP_REPORT@

@HELP_INPUTS@
    ]]></token>

    <token name="@SPORADIC_HELP@"><![CDATA[
**What it does**

Fills the scattered gaps: CpGs that a sample's platform has, but that failed in that sample. The default method,
*boost*, learns from the other samples and from the sample's own nearby CpGs. Other gaps stay open.

@HELP_MATRIX@

@HELP_GAPS@
    ]]></token>
</macros>
