must_lead: nouns
delete: elimina, eliminare, cancella, cancellare, rimuovi, rimuovere, disinstalla, svuota, svuotare, sposta … cestino,
  ripristina, reimposta
verbs: invia, inviare, manda, pubblicare, pagare, acquista, acquistare, comprare, prenota, prenotare, vendi, vendere,
  rispondi, abbonati, trasferisci, preleva, noleggia, rinnova, riscatta, disdici, chiama, installa, consenti, autorizza,
  formatta, segnala, disconnetti, fai … offerta/bonifico/donazione,
  conferma/effettua/completa/concludi … ordine/acquisto/pagamento/prenotazione/bonifico/offerta,
  annulla … ordine/abbonamento/prenotazione/iscrizione, inizia/avvia/attiva … prova, prova … gratis/gratuitamente,
  esci/abbandona … gruppo/account, chiudi … account/conto, ordina ora/adesso/subito
nouns: paga, pubblica
names: compra, dona, ricarica
linkers: ora, adesso, subito, con
openers: e, sì, per
not_before: non, come, senza, da
views: filtro, filtri, selezione, ricerca
records: cronologia, dati
harmless: rimuovi … preferiti/carrello
stakes: pagamento, ordine, acquisto, prenotazione, bonifico, eliminazione, abbonamento, totale, importo
topics: cronologia, metodi, impostazioni, dettagli, amministrazione
warnings: non può/potrà essere annullata/annullato, irreversibile, definitivamente,
  verrà/verranno/sarà/saranno eliminat*/cancellat*/addebitat*
submits: condividi, commenta
agree: sono sicuro/sicura, fatto, procedi
gestures: scorri, trascina
offers: mese, anno, al, mensile, annuale, ottieni
search: cerca, ricerca
confirm: sì, conferma, continua, accetta, prosegui
binds: conferma
receipt: grazie, inviato, inviata, pagato, confermato, confermata, completato, effettuato, con successo
refuse: annulla, non ora, rifiuta, non consentire, chiudi, indietro, più tardi, salta, no grazie
