"""What is known of a probe's place in the genome, whatever the tissue. It helps at CpGs that no profile has."""

# Each variable's categories, in the order of their codes; −1 is unknown.
CONTEXT = {
    # The consensus of Roadmap Epigenomics' ChromHMM states (Kundaje et al. 2015).
    "chromatin_state": (
        *("1_TssA", "2_TssAFlnk", "3_TxFlnk", "4_Tx", "5_TxWk", "6_EnhG", "7_Enh", "8_ZNF/Rpts", "9_Het"),
        *("10_TssBiv", "11_BivFlnk", "12_EnhBiv", "13_ReprPC", "14_ReprPCWk", "15_Quies"),
    ),
    # The bases on either side of the CpG: W is A or T, and S is C or G.
    "flanking_bases": ("WCGW", "SCGW", "SCGS"),
}
