# The corpora of Johny, Gutkin and Jansche (2019), by the name that `corpus fetch` takes.
#
# Sizes and SHA-256 sums are those in Hugging Face's `datasets` (datasets/openslr/dataset_infos.json), which
# lacks resources 30, 37 and 61. An archive holds its own line_index.tsv unless `transcripts` names a file.
bn:
  title: Bengali
  resource: 37
  lexicon: true
  archives:
    - name: bn_bd.zip
    - name: bn_in.zip
si:
  title: Sinhala
  resource: 30
  prompts: true  # si_lk.lines.txt has texts for only 1,251 of the 2,061 recordings.
  lexicon: true
  archives:
    - name: si_lk.tar.gz
      transcripts: si_lk.lines.txt
gu:
  title: Gujarati
  resource: 78
  archives:
    - name: gu_in_female.zip
      sex: f
      size_bytes: 917450036
      sha256: bbda0815e0d2e01ad9310768e0e2be9efb612a9c56c66c4ab2f32b817da5c786
    - name: gu_in_male.zip
      sex: m
      size_bytes: 825772066
      sha256: ce474d1686104b3bd274a2d5192459cb4dee6e0c9bbcf3de1bb3b39c6ab89caf
mr:
  title: Marathi
  resource: 64
  archives:
    - name: mr_in_female.zip
      sex: f
      size_bytes: 712155683
      sha256: 42b770ee87c95379b55e187b17dccb9fbacb05d0e8292430ffe16a7483948fe5
kn:
  title: Kannada
  resource: 79
  archives:
    - name: kn_in_female.zip
      sex: f
      size_bytes: 980825420
      sha256: 182a147e5747ad4f4ac50a5e7e1ee3683e1c2c1d9105963365d151d664466b62
    - name: kn_in_male.zip
      sex: m
      size_bytes: 840093695
      sha256: 38e3c0c51f792a3655cc8f4747b339df8ec4b1031a0fff590c1a1af6a8bbbcdf
ml:
  title: Malayalam
  resource: 63
  archives:
    - name: ml_in_female.zip
      sex: f
      size_bytes: 710218411
      sha256: e82d70717d20304f20f635d248c8cb1fd0c9c888e35b9105c8306fc76498a67e
    - name: ml_in_male.zip
      sex: m
      size_bytes: 635657888
      sha256: d1a6de4f58f53b973596ff1c69a64afea70f899b044397ce37465c626eee2ab9
ta:
  title: Tamil
  resource: 65
  archives:
    - name: ta_in_female.zip
      sex: f
      size_bytes: 769504014
      sha256: fe00da10ae12ecd6dbe1afcc5abe365d44ad9036fb017cbd73bcfed71e0f8c81
    - name: ta_in_male.zip
      sex: m
      size_bytes: 603800641
      sha256: 80e546e954939c92a0cd732446418b583b61da9f538f83b00cbd445cbebd4395
te:
  title: Telugu
  resource: 66
  archives:
    - name: te_in_female.zip
      sex: f
      size_bytes: 505680804
      sha256: 3aa3c22d6fad33ed68951f4934ae47349ee76b77220d8261ec3bda8c24bf42b2
    - name: te_in_male.zip
      sex: m
      size_bytes: 529447066
      sha256: f8a0f239d39088b6702a2186681e2874328e9fcd9bfa6a0dd9e1dc5695be3185
jv:
  title: Javanese
  resource: 41
  lexicon: true
  archives:
    - name: jv_id_female.zip
      sex: f
      size_bytes: 967179448
      sha256: 6fd795a441b3ddd62d6131d4bbd9231151af89f5d9ce5ac7d8ecb370a49576c7
    - name: jv_id_male.zip
      sex: m
      size_bytes: 923612912
      sha256: 6ee23916b7489420a538e7032f58d7be088a615fb67ec3e7043414d436bb5c1a
su:
  title: Sundanese
  resource: 44
  lexicon: true
  archives:
    - name: su_id_female.zip
      sex: f
      size_bytes: 861425671
      sha256: aa75bdef23b7bf0b980431d68df6bb32f695f3be365eb379d4c22516d2d11c5a
    - name: su_id_male.zip
      sex: m
      size_bytes: 610827081
      sha256: cabed03a45d4ce0f76e2de4d34b82d6876cd00d5ad6a5349629359028460652d
es-AR:
  title: Argentinian Spanish
  resource: 61
  archives:
    - name: es_ar_female.zip
      sex: f
      transcripts: line_index_female.tsv
    - name: es_ar_male.zip
      sex: m
      transcripts: line_index_male.tsv
es-CL:
  title: Chilean Spanish
  resource: 71
  archives:
    - name: es_cl_female.zip
      sex: f
      size_bytes: 585615697
      sha256: 23593f3dac085d26f99df38159c1ab0ae2c23f5c97ad869292496abc6e171bc6
    - name: es_cl_male.zip
      sex: m
      size_bytes: 859750206
      sha256: ace2cbd6df28e94fdd636ba1263b72b557722b0d2abcf4c6e072011ac870cbee
es-CO:
  title: Colombian Spanish
  resource: 72
  archives:
    - name: es_co_female.zip
      sex: f
      size_bytes: 801960444
      sha256: 03721aa7b6b7fe1dd309a0c545cbef4898fac99ed811f4e1769b2fc16bb7eb70
    - name: es_co_male.zip
      sex: m
      size_bytes: 810070088
      sha256: 2e72abf283adf3f52c28d9f4d59709d4a24fa57243dc696a99dfbc1b8e534c9a
es-PE:
  title: Peruvian Spanish
  resource: 73
  archives:
    - name: es_pe_female.zip
      sex: f
      size_bytes: 913983951
      sha256: 0bcb138a6a4657fa52ec6ec129807dc2476d9a89184ea2ab4f588bbbddc12062
    - name: es_pe_male.zip
      sex: m
      size_bytes: 1026322863
      sha256: 8baf41802bc59f7d170ee091d8676db725903efdcfeda12d699a31a746ae50bf
es-PR:
  title: Puerto Rican Spanish
  resource: 74
  archives:
    - name: es_pr_female.zip
      sex: f
      size_bytes: 214181314
      sha256: 0ff2f4ed63fbbc4305140bb88c71ca9a72b18c6686a755534b47ae28dce2861d
es-VE:
  title: Venezuelan Spanish
  resource: 75
  archives:
    - name: es_ve_female.zip
      sex: f
      size_bytes: 517000277
      sha256: 4600baead7519afaa5f6b33cf3f4b2373e7f1902aa72841fc38582660b07fe31
    - name: es_ve_male.zip
      sex: m
      size_bytes: 526316727
      sha256: 3cf8703b1b61de1bf964e26f0a2c7f0ec637b1a85eafd982e98de9301558b289
