"""Where annotation is published, and what it must be when it arrives."""

ZHOU_RELEASE = "v8.1"
ZHOU_URL = "https://raw.githubusercontent.com/zhou-lab/InfiniumAnnotation/e91f9e992cc60f2f52f15c564e359ac6718d4cfd"
UCSC_URL = "https://hgdownload.soe.ucsc.edu/goldenPath/{build}/database/cpgIslandExt.txt.gz"

ZHOU_SHA256 = {
    "EPIC.ordering.tsv.gz": "a55f9587ec0228406bb731a56bebb54bbde7f898d53c2afcfdd50b1b3e950d01",
    "EPIC.hg38.coord.tsv.gz": "08904e7dd06f0df739951eec6b672723021f2a25d704ead436145eff650703e7",
    "EPICv2.ordering.tsv.gz": "52f8c45dc9d90c59367e020489a295b4b0c4f434e20930c44fe6cc079ba2de7d",
    "EPICv2.hg38.coord.tsv.gz": "6c2213eff46a14a1cb414f60b2f12ec25bfce949c2419498a919c316aa9be12e",
    "HM450.ordering.tsv.gz": "e5106a34e970f61b36fc70661239c4a1176c816f13af6a5dde61db9b2af9ae44",
    "HM450.hg38.coord.tsv.gz": "bedd968a41a2f287e18d94c86f34d46fd640086bd3c43639bd0a878ea64f3a40",
    "HM27.ordering.tsv.gz": "5efacd18ea2d68fcaea11be183c2b3ea8eee22b5253ded032cb4799ee2c5e1b3",
    "HM27.hg38.coord.tsv.gz": "c3a722258116011af07e35e072c97676236df8d53eb73d54c89bc092c8f13f9f",
    "MSA.ordering.tsv.gz": "f89fa5ff525b4fd08b9c24303eabf8dc697fadbd4f35a1b606d19e4fb2199b2c",
    "MSA.hg38.coord.tsv.gz": "08f4c9a307cbbc271007c6d1318435df9877d04cd46a3f9a8e2c80d6529227fc",
    "MM285.ordering.tsv.gz": "6d199c9f5363ed00536f77165847f76bfe3ff7aac4fef1b409a4754f54dc1a6d",
    "MM285.mm10.coord.tsv.gz": "5e47aa327e69cdb7b360c975b7b9ddb38fa5c31059c30aabbb882370f298b4fa",
    "MM285.mm39.coord.tsv.gz": "6dc8783cd04ba9eb4cfa8bf637aa2851c3cb464951a6e0ba2d4f27bdd600cafb",
    "Mammal40.ordering.tsv.gz": "45a6133ddc4aa2201d40d4b56257f860e22187c17d8511d9ac2ab417e2d60a77",
    "Mammal40.hg38.coord.tsv.gz": "f423afb64542256a4693f67ef9b5c36342354ec34e92aec001b493ffd9a1d8a7",
}

# The genomic context of probes: each variable's file in PLATFORM/KYCG, and the checksums in the same order.
CONTEXT_FILES = {"chromatin_state": "REMCChromHMM.20220911.cm", "flanking_bases": "Tetranuc2.20220321.cm"}
CONTEXT_SHA256 = {
    "epicv1": (
        "a561f69f630b2fced0d6f8c1cd6874bba754cddd7a46e078ddd5ae1c391f857d",
        "ed32ee6d49f71443c4093d62821e6ff39c629d22f5149da10eba23bb2595de2f",
    ),
    "epicv2": (
        "4b3887473b0412bf1ccdb22c3aec5554bc68c8bb62b74f6a3b8a95ad4e0a99c5",
        "567b212b3d0c3984bb69e38c87784c5f001daea8d24ed982cf5935217b49033f",
    ),
}

# UCSC rewrites its files in place, so their bytes cannot be pinned. These are of the content: see `islands.build_of`.
ISLAND_DIGESTS = {
    "hg19": "6c5ae2f9d2e1276c990aa4bd425f79c0293ba1c97e1e5145c7561b309afdd972",
    "hg38": "34b19c6529c7f1df3a7870d94b462a04a35e3fad76dac568d1185df98917184c",
    "mm10": "96326557c599d87044946f5459de7d572033034bf09100d4bf8feee9294ee8a0",
    "mm39": "c09dc83428e4dd1d9284cd807eb08112ea0ef60a688ccb5b072a00171125bcdc",
}
