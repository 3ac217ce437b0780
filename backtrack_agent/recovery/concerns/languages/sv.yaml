delete: radera, ta bort, töm, rensa, avinstallera, återställ
verbs: skicka, publicera, betala, beställ, boka, sälj, svara, prenumerera, överför, swisha, tillåt, logga ut,
  lägg … bud/beställning, slutför/bekräfta/avsluta … köp*/beställning*/betalning*/bokning*/prenumeration*, prova gratis,
  starta … provperiod
names: köp
linkers: nu, för, med
not_after: inte
views: filter, sökning
stakes: betalning, kassa, beställning
warnings: inte … ångra*, kommer att raderas
search: sök
confirm: ja, bekräfta, fortsätt, godkänn
binds: bekräfta
receipt: tack för, skickat, betalt
refuse: nej, avbryt, stäng, tillbaka, senare
