# A few words in round brackets or asterisks are a transcriber's note if one of them starts with any of these.
en: >
  laugh chuckl giggl cough sigh sneez sniff snort gasp groan grunt yawn sobs sobbing cries crying scream shout
  whisper mumbl mutter stutter hums humming singing sings whistl breath inhal exhal clears clearing smack
  applau clap cheer music noise static silence pause inaudible unintelligible indistinct unclear crosstalk
  overlap interrupt background slam knock rings ringing beep buzz bark footstep rustl thud
de: lacht lachen gelächter hustet husten seufz räusper beifall musik geräusch unverständlich stille
es pt it: >
  risa riso ríe risate suspir sospir aplaus música pausa ruido ruído rumore silenci silêncio silenzio tosse
  ininteligible inaudível incomprensibile
fr: rire soupir toux tousse musique bruit
nl: lach gelach muziek onverstaanbaar
ru uk: смех смеёт смеет сміх сміє кашель кашля вздох вздых аплодисмент оплески музык музик пауза шум неразборчив
zh: 笑 掌声 掌聲 鼓掌 咳 叹气 嘆氣 音乐 音樂 噪音 停顿 停頓 听不清 聽不清 沉默 哭 拍手
